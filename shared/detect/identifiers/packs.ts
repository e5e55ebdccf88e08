import beliefs from "../../../rules/attributes/beliefs.json" with { type: "json" };
import health from "../../../rules/attributes/health.json" with { type: "json" };
import income from "../../../rules/attributes/income.json" with { type: "json" };
import birthDates from "../../../rules/identifiers/birth-dates.json" with { type: "json" };
import contact from "../../../rules/identifiers/contact.json" with { type: "json" };
import documents from "../../../rules/identifiers/documents.json" with { type: "json" };
import finance from "../../../rules/identifiers/finance.json" with { type: "json" };
import nationalIds from "../../../rules/identifiers/national-ids.json" with { type: "json" };
import network from "../../../rules/identifiers/network.json" with { type: "json" };
import oneTimeCodes from "../../../rules/identifiers/one-time-codes.json" with { type: "json" };
import type { RulePack } from "../rule-schema.ts";

export const IDENTIFIER_PACKS: RulePack[] = [
  contact,
  finance,
  nationalIds,
  documents,
  network,
  oneTimeCodes,
  birthDates,
  health,
  income,
  beliefs,
];
