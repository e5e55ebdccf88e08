import contact from "../../../rules/identifiers/contact.json" with { type: "json" };
import finance from "../../../rules/identifiers/finance.json" with { type: "json" };
import nationalIds from "../../../rules/identifiers/national-ids.json" with { type: "json" };
import network from "../../../rules/identifiers/network.json" with { type: "json" };
import type { RulePack } from "../rule-schema.ts";

export const IDENTIFIER_PACKS: RulePack[] = [contact, finance, nationalIds, network];
