import * as z from "zod";
import { refOf } from "../../shared/base/crypto.ts";
import {
  evidenceInputSchema,
  MAX_PIECES_AT_ONCE,
  type Submission,
  segmentsOf,
} from "../../shared/features/evidence/piece.ts";
import { readWords } from "../../shared/features/evidence/words.ts";
import { readJson, validate } from "../admin/input.ts";
import { withBody } from "../gateway/body.ts";
import { disclose } from "../gateway/disclose.ts";
import { DISPLAY } from "../gateway/duties.ts";
import type { Exchange } from "../gateway/exchange.ts";
import { refFor } from "../gateway/naming.ts";
import type { Tenant } from "../tenants/caller.ts";
import { namesFor } from "./names.ts";

const batchSchema = z.array(evidenceInputSchema).min(1).max(MAX_PIECES_AT_ONCE);

function submissionOf(tenant: Tenant, input: z.output<typeof evidenceInputSchema>): Submission {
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
    subject: refFor(tenant, "subject", subject),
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
export function registerEvidence(exchange: Exchange, session: string): Promise<Response> {
  const { request, tenant, record } = exchange;
  record.session = refFor(tenant, "session", session);
  return withBody(request, async (bytes) => {
    const body = await readJson(new Response(bytes));
    const inputs = Array.isArray(body)
      ? validate("The evidence", batchSchema, body)
      : [validate("The evidence", evidenceInputSchema, body)];
    const collected = inputs.map((input) => submissionOf(tenant, input));
    // A call that discloses nothing: it opens the session, and is checked and recorded, like any other.
    exchange.use.collected = collected;
    await disclose(exchange, DISPLAY, []);
    const results = collected.map((each) => ({ id: each.id, matchable: isMatchable(each) }));
    return exchange.json(Array.isArray(body) ? results : results[0]);
  });
}
