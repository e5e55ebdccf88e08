import * as z from "zod";
import { refOf } from "../../../shared/base/crypto.ts";
import {
  evidenceInputSchema,
  MAX_PIECES_AT_ONCE,
  type Submission,
  segmentsOf,
} from "../../../shared/features/evidence/piece.ts";
import { readWords } from "../../../shared/features/evidence/words.ts";
import { DISPLAY } from "../../../shared/policy/effective.ts";
import { namesFor } from "../../features/evidence/names.ts";
import { refFor } from "../../objects/tenant/caller.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { respondItself } from "../../pipeline/finish.ts";
import type { Message } from "../../pipeline/serve.ts";
import { readJson, validate } from "../input.ts";

const batchSchema = z.array(evidenceInputSchema).min(1).max(MAX_PIECES_AT_ONCE);

function submissionOf({ tenant, session }: CallContext, input: z.output<typeof evidenceInputSchema>): Submission {
  const { id, content, subject, purpose, source = "agent" } = input;
  const given = {
    source,
    purpose,
    secondaryPurposes: input.secondaryPurposes ?? [],
    tags: input.tags ?? [],
    expiresAt: input.expiresAt ?? undefined,
  };
  return {
    ...namesFor(tenant, id, subject),
    ...given,
    subject: subject === undefined ? (session as string) : refFor(tenant, "subject", subject),
    subjectId: subject,
    digest: refOf(tenant.keys, "registration", JSON.stringify([given, subject, content])),
    segments: segmentsOf(content, tenant.policy.detector),
  };
}

function isMatchable({ segments }: Submission): boolean {
  let words = 0;
  for (const { text, isKey } of segments) if (!isKey && words === 0) readWords(text, undefined, () => words++);
  return words > 0;
}

/** `POST /_weir/v1/sessions/{id}/evidence`, with one piece or a list of them. */
export async function registerEvidence(call: CallContext, bytes: Uint8Array): Promise<Message> {
  const body = readJson(bytes);
  const inputs = Array.isArray(body)
    ? validate("The evidence", batchSchema, body)
    : [validate("The evidence", evidenceInputSchema, body)];
  const collected = inputs.map((input) => submissionOf(call, input));
  const results = collected.map((each) => ({ id: each.id, matchable: isMatchable(each) }));
  return {
    call,
    // It discloses nothing, but opens the session, and is checked and recorded, like any other call.
    disclosures: [{ destination: DISPLAY, documents: [], additions: { collected } }],
    write: () => respondItself(call, JSON.stringify(Array.isArray(body) ? results : results[0])),
  };
}
