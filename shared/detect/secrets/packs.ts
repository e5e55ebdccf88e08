import cloud from "../../../rules/secrets/cloud.json";
import development from "../../../rules/secrets/development.json";
import type { RulePack } from "../rule-schema.ts";

export const SECRET_PACKS: RulePack[] = [cloud, development];
