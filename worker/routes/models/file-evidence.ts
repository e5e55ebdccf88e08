import { refOf } from "../../../shared/base/crypto.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { statusOf } from "../../../shared/features/evidence/consent.ts";
import type { Exposure } from "../../../shared/features/evidence/exposure.ts";
import { statedUseOf } from "../../features/evidence/stated-use.ts";
import { inBatches } from "../../objects/session/subjects.ts";
import { subjectObject } from "../../objects/subject/client.ts";
import { type CallContext, refuseByPolicy } from "../../pipeline/context.ts";
import type { FileLimits } from "../../pipeline/sources.ts";

// A provider keeps an uploaded file, so Weir cannot withhold the evidence in it. It can only refuse a call that names the file.

const purposeHashOf = (call: CallContext): string =>
  refOf(call.tenant.keys, "purpose", statedUseOf(call).purpose ?? "");

const hasEvidence = ({ env, tenant }: CallContext, subject: string): Promise<boolean> =>
  subjectObject(env, tenant.id, subject).hasEvidence();

/** The limits of a file whose upload showed its provider this much. */
export async function limitsOfFile(call: CallContext, exposure: Exposure | undefined): Promise<FileLimits> {
  if (!exposure?.seen.length) return {};
  const { isRestricted, subjects, expiresAt } = exposure;
  // Evidence about nobody has a session for its subject.
  const isSubject = await inBatches(subjects, (subject) => hasEvidence(call, subject));
  return {
    onlyFor: isRestricted ? purposeHashOf(call) : undefined,
    subjects: subjects.filter((_, index) => isSubject[index]),
    expiresAt,
  };
}

async function objectionOf(call: CallContext, subject: string): Promise<string | undefined> {
  const { env, tenant } = call;
  const [isKnown, { consents }] = await Promise.all([
    hasEvidence(call, subject),
    subjectObject(env, tenant.id, subject).consents(tenant.keys),
  ]);
  if (!isKnown) return "about a subject who has been erased";
  return statusOf(consents, statedUseOf(call).purpose) === "withdrawn"
    ? "whose subject has withdrawn consent"
    : undefined;
}

const OTHER_PURPOSE = "that was uploaded for another purpose";

/** Why the evidence in some of these files may not serve the call, in words that follow "evidence". */
export async function objectionTo(call: CallContext, files: readonly FileLimits[]): Promise<string | undefined> {
  const purposes = new Set(files.flatMap(({ onlyFor }) => onlyFor ?? []));
  if ([...purposes].some((purpose) => purpose !== purposeHashOf(call))) return OTHER_PURPOSE;
  if (files.some(({ expiresAt }) => expiresAt !== undefined && expiresAt <= call.at)) return "that has expired";
  const subjects = new Set(files.flatMap(({ subjects = [] }) => subjects));
  return (await inBatches([...subjects], (subject) => objectionOf(call, subject))).find(Boolean);
}

export async function admitFile(call: CallContext, limits: FileLimits): Promise<void> {
  const objection = await objectionTo(call, [limits]);
  if (!objection) return;
  const remedy =
    objection === OTHER_PURPOSE
      ? "Upload it again with this call's x-weir-purpose."
      : "Delete the file at the provider, and upload it again without that.";
  const message = `A file that the call names holds evidence ${objection}. ${remedy}`;
  refuseByPolicy(call, new Refusal("evidence_discordance", message));
}
