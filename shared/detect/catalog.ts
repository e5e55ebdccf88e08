import type { Span } from "../base/text.ts";
import { isPersonalAccount } from "./code/home-folders.ts";
import { IDENTIFIER_CHECKS } from "./identifiers/checks.ts";
import { nameInFileName } from "./identifiers/file-names.ts";
import { IDENTIFIER_PACKS } from "./identifiers/packs.ts";
import type { Rule } from "./rule-schema.ts";
import { SECRET_CHECKS } from "./secrets/checks.ts";
import { SECRET_PARTS } from "./secrets/connections.ts";
import { SECRET_PACKS } from "./secrets/packs.ts";

export const BUILT_IN_RULES: Rule[] = [...SECRET_PACKS, ...IDENTIFIER_PACKS].flatMap((pack) => pack.rules);

/** What a rule's `check` may name. */
export const CHECKS: Record<string, (value: string) => boolean> = {
  ...SECRET_CHECKS,
  ...IDENTIFIER_CHECKS,
  "personal-account": isPersonalAccount,
  "file-name": (stem) => nameInFileName(stem) !== undefined,
};

/** These checks judge a whole match, of which the finding is only a part. */
export const PARTS: Record<string, (value: string) => Span | undefined> = {
  ...SECRET_PARTS,
  "file-name": nameInFileName,
};
