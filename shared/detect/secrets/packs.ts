import ai from "../../../rules/secrets/ai.json";
import cloud from "../../../rules/secrets/cloud.json";
import commerce from "../../../rules/secrets/commerce.json";
import connections from "../../../rules/secrets/connections.json";
import cryptography from "../../../rules/secrets/cryptography.json";
import data from "../../../rules/secrets/data.json";
import development from "../../../rules/secrets/development.json";
import files from "../../../rules/secrets/files.json";
import generic from "../../../rules/secrets/generic.json";
import infrastructure from "../../../rules/secrets/infrastructure.json";
import messaging from "../../../rules/secrets/messaging.json";
import prose from "../../../rules/secrets/prose.json";
import workplace from "../../../rules/secrets/workplace.json";
import type { RulePack } from "../rule-schema.ts";

export const SECRET_PACKS: RulePack[] = [
  ai,
  cloud,
  commerce,
  connections,
  cryptography,
  data,
  development,
  files,
  generic,
  infrastructure,
  messaging,
  prose,
  workplace,
];
