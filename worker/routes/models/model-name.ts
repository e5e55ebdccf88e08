import type { JsonNode } from "../../../shared/base/json/node.ts";
import { sharedCache } from "../../../shared/base/memory.ts";
import { compact } from "../../../shared/base/text.ts";
import { percentDecoded } from "../../../shared/detect/disguises/percent.ts";
import type { CompiledPolicy } from "../../../shared/policy/compile.ts";
import { serialOf } from "../../pipeline/effective-policy.ts";

const IN_PATH = /\/(?:models?|deployments)\/([^/?]+?)(?::[a-z]\w+)?(?:[/?]|$)/i;
const NAME = /^[\w.:/@-]{1,120}$/;
const BYTES_PER_NAME = 250;

const shown = sharedCache<string, string>("lookups", () => BYTES_PER_NAME);

/** A name with a version in it, like `claude-opus-4`, is no person's. */
const holdsData = (name: string, { detector }: CompiledPolicy): boolean =>
  detector.scan(name).some(({ type }) => type !== "person" || !/\d/.test(name));

/** The model that a call asks for, as its record shows it. The caller chose the text, so one that may be data is `other`. */
export function modelName(policy: CompiledPolicy, target: string, body: JsonNode | undefined): string | undefined {
  const name = body?.get("model")?.string ?? percentDecoded(IN_PATH.exec(target)?.[1] ?? "");
  if (name === "") return undefined;
  if (!NAME.test(name)) return "other";
  // A slice would keep the whole body alive.
  const key = compact(`${serialOf(policy)} ${name}`);
  if (!shown.has(key)) shown.set(key, holdsData(name, policy) ? "other" : compact(name));
  return shown.get(key);
}
