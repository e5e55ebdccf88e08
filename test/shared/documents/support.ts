import "../../../cli/scan/pdf-polyfills.ts";
import { decide } from "../../../shared/decide/decide.ts";
import { SessionState } from "../../../shared/decide/state.ts";
import { extract } from "../../../shared/documents/extract.ts";
import type { FileLabel } from "../../../shared/documents/types.ts";
import { effectivePolicyFor } from "../../../shared/policy/effective.ts";
import type { ReadingRules } from "../../../shared/read/rules.ts";
import { readUpload } from "../../../shared/read/upload.ts";
import { policyOf } from "../support.ts";

const policy = policyOf();

export const shown = (bytes: Uint8Array, label?: FileLabel): Promise<any> => extract({ ...label, bytes }, "show");

/** Takes a file through reading, deciding and rewriting, as an upload. */
export async function uploaded(bytes: Uint8Array, label: FileLabel = {}, rules: ReadingRules = {}) {
  const upload = await readUpload("tenant", { ...label, bytes }, "user", rules);
  if ("withheld" in upload) throw new Error(upload.message);
  const destination = { kind: "model" as const, recipient: "m", sink: "external_llm", actions: [], policyPath: "" };
  const passages = upload.document.passages.map((read) => ({
    id: "",
    origin: read.origin,
    rules: read.rules,
    segments: read.scan(policy.detector),
  }));
  const call = {
    keyId: "k",
    policy: effectivePolicyFor(policy, destination, {}),
    passages,
    scope: "s",
    inSession: false,
  };
  const { decision } = decide(new SessionState().draft(), call, { hashing: "test", sealing: "" });
  if (decision.kind !== "passed") throw new Error(JSON.stringify(decision));
  return upload.write(upload.document.edits(decision.rewrites));
}
