import { refOf } from "../../shared/crypto/keyring.ts";
import { entryOf, type Terms } from "../../shared/decide/terms.ts";
import type { Claim } from "../../shared/evidence/check-request.ts";
import { nameOfOwner } from "../../shared/evidence/conflicts.ts";
import type { Submission } from "../../shared/evidence/piece.ts";
import type { ReadPassage } from "../../shared/read/passage.ts";
import { Refusal } from "../../shared/refusal.ts";
import { upstreamTool } from "../../shared/tools/tool.ts";
import type { Exchange } from "../gateway/exchange.ts";
import { refFor } from "../gateway/naming.ts";

const ID_HASH_LENGTH = 8;

/** The entry of `evidence.sources` that a passage is a result of. A tool's reply has its body first, then its headers. */
function sourceOf({ tenant }: Exchange, terms: Terms, passage: ReadPassage, index: number): string | undefined {
  const { sources } = terms.evidence;
  const listed = (name: string | undefined): string | undefined => entryOf(sources, name) && name;
  if (terms.kind !== "agent") return listed(passage.tool);
  if (index > 0) return undefined;
  const owner = nameOfOwner(terms.recipient);
  const upstream = entryOf(tenant.policy.settings.upstreams, terms.recipient);
  const tool = Object.keys(upstream?.tools ?? {}).find(
    (name) =>
      upstream &&
      listed(`${owner}/${name}`) &&
      upstreamTool(owner, upstream, name).agent.policyPath === terms.policyPath,
  );
  return tool === undefined ? listed(owner) : `${owner}/${tool}`;
}

function submissionOf({ tenant, record }: Exchange, source: string, passage: ReadPassage): Submission[] {
  const { subjectField, expirySeconds, ...rules } = tenant.policy.settings.evidence.sources[source];
  if (record.session === undefined) {
    throw new Refusal(
      "blocked",
      `The policy takes results of "${source}" for evidence, which needs a session. Send x-weir-session.`,
    );
  }
  const slots = passage.scan(tenant.policy.detector);
  if (slots.length === 0) return [];
  const named = slots.find(({ field }) => field !== undefined && field === subjectField)?.text;
  const subject = named === undefined ? (record.subject ?? record.session) : refFor(tenant, "subject", named);
  const digest = refOf(tenant.keys, "result", `${source} ${passage.digest}`);
  const id = `${source}-${digest.slice(0, ID_HASH_LENGTH)}`;
  const names = { id, ref: refOf(tenant.keys, "evidence", id), noteName: id, recordName: id };
  return [
    {
      ...names,
      ...rules,
      subject,
      source,
      digest,
      slots,
      expiresAt: expirySeconds && record.at + expirySeconds * 1000,
    },
  ];
}

/** A call's claim, with the results in it that the policy takes for evidence. `isNew` leaves out remembered history. */
export function claimOf(
  exchange: Exchange,
  terms: Terms,
  passages: readonly ReadPassage[],
  isNew: (index: number) => boolean,
): Claim {
  const { claim, record } = exchange;
  if (claim.cited && record.session === undefined) {
    throw new Refusal("invalid_request", "Evidence belongs to a session, so x-weir-evidence needs x-weir-session.");
  }
  if (Object.keys(terms.evidence.sources).length === 0 || (record.observed && record.session === undefined))
    return claim;
  const collected = passages.flatMap((passage, index) => {
    const source = isNew(index) ? sourceOf(exchange, terms, passage, index) : undefined;
    return source === undefined ? [] : submissionOf(exchange, source, passage);
  });
  return collected.length > 0 ? { ...claim, collected } : claim;
}
