import { writeFileSync } from "node:fs";
import { dirname, relative, sep } from "node:path";
import type { PolicySource } from "../../shared/policy/schema.ts";
import { packagePath } from "../package.ts";

/** Writes a policy with a pointer to its schema, from which editors complete and check it. */
export function writePolicy(path: string, policy: PolicySource): void {
  const $schema = relative(dirname(path), packagePath("rules/policy.schema.json")).replaceAll(sep, "/");
  writeFileSync(path, `${JSON.stringify({ $schema, ...policy }, null, 2)}\n`);
}
