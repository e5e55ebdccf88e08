import { refOf } from "../../../shared/base/crypto.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { entryOf } from "../../../shared/base/tables.ts";
import type { StatedUse } from "../../../shared/features/evidence/check-request.ts";
import { nameOfOwner } from "../../../shared/features/evidence/conflicts.ts";
import type { Submission } from "../../../shared/features/evidence/piece.ts";
import { recordsIn } from "../../../shared/features/evidence/records.ts";
import type { EffectivePolicy } from "../../../shared/policy/effective.ts";
import { upstreamTool } from "../../../shared/policy/tools/tool.ts";
import type { ReadPassage } from "../../../shared/read/passage.ts";
import { refFor } from "../../objects/tenant/caller.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { statedUseOf } from "./stated-use.ts";

const ID_HASH_CHARS = 8;
/** A placeholder or a mask, as in a result that has been through Weir already. */
const MARKER = /\[[A-Z]\w{1,80}\]/;

/** The entry of `evidence.sources` that a passage is a result of. A tool's reply has its body first, then its headers. */
function sourceOf(
  { tenant }: CallContext,
  policy: EffectivePolicy,
  passage: ReadPassage,
  index: number,
): string | undefined {
  const { sources } = policy.evidence;
  const listed = (name: string | undefined): string | undefined => entryOf(sources, name) && name;
  if (policy.kind !== "agent") return listed(passage.tool);
  if (index > 0) return undefined;
  const owner = nameOfOwner(policy.recipient);
  const upstream = entryOf(tenant.policy.settings.upstreams, policy.recipient);
  const tool = Object.keys(upstream?.tools ?? {}).find(
    (name) =>
      upstream &&
      listed(`${owner}/${name}`) &&
      upstreamTool(owner, upstream, name).agent.policyPath === policy.policyPath,
  );
  return tool === undefined ? listed(owner) : `${owner}/${tool}`;
}

/** One for each record of a result. */
function submissionsOf(
  { tenant, session, at }: CallContext,
  source: string,
  passage: ReadPassage,
  position: number,
  { disabled }: EffectivePolicy,
): Submission[] {
  const { subjectField, expirySeconds, ...rules } = tenant.policy.settings.evidence.sources[source];
  if (session === undefined) {
    throw new Refusal(
      "blocked",
      `The policy takes results of "${source}" for evidence, which needs a session. Send x-weir-session.`,
    );
  }
  const scanned = passage.scan(tenant.policy.detectorWithout(disabled));
  const records = scanned.length === 0 ? [] : recordsIn(passage.source, scanned, subjectField);
  return records.map(({ subject, segments }): Submission => {
    const content = records.length === 1 ? passage.digest : JSON.stringify([subject, segments.map(({ text }) => text)]);
    const digest = refOf(tenant.keys, "result", `${source} ${content}`);
    const id = `${source}-${digest.slice(0, ID_HASH_CHARS)}`;
    const isHidden = subject !== undefined && MARKER.test(subject);
    return {
      ...rules,
      id,
      ref: refOf(tenant.keys, "evidence", id),
      noteName: id,
      recordName: id,
      subject: subject === undefined || isHidden ? "" : refFor(tenant, "subject", subject),
      subjectId: subject,
      result: subject === undefined && subjectField !== undefined ? "unnamed" : "named",
      source,
      digest,
      segments,
      position,
      expiresAt: expirySeconds && at + expirySeconds * 1000,
    };
  });
}

/** A call's stated use, with the results in it that the policy takes for evidence. `isNew` leaves out remembered history. */
export function useWithResults(
  call: CallContext,
  policy: EffectivePolicy,
  passages: readonly ReadPassage[],
  isNew: (index: number) => boolean,
): StatedUse {
  const { session } = call;
  const use = statedUseOf(call);
  if (use.cited && session === undefined) {
    throw new Refusal("invalid_request", "Evidence belongs to a session, so x-weir-evidence needs x-weir-session.");
  }
  if (Object.keys(policy.evidence.sources).length === 0 || (!call.mode.mayIntervene && session === undefined))
    return use;
  const collected = passages.flatMap((passage, index) => {
    const source = isNew(index) ? sourceOf(call, policy, passage, index) : undefined;
    return source === undefined ? [] : submissionsOf(call, source, passage, index, policy);
  });
  return collected.length > 0 ? { ...use, collected } : use;
}
