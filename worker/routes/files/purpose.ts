import { admitPurpose } from "../../features/evidence/stated-use.ts";
import type { CallContext } from "../../pipeline/context.ts";

const HEADER = "x-weir-purpose";

/** What is kept with a batch's rows. */
export interface AboutBatch {
  purpose?: string;
}

export const aboutBatch = ({ request }: CallContext): AboutBatch => ({
  purpose: request.headers.get(HEADER) ?? undefined,
});

/** Results are fetched for the purpose that their batch was sent for, unless the call states another. */
export function withBatchPurpose(call: CallContext, { purpose }: AboutBatch = {}): CallContext {
  const { url, headers } = call.request;
  if (purpose === undefined || headers.has(HEADER)) return call;
  const stating = { ...call, request: new Request(url, { headers: [...headers, [HEADER, purpose]] }) };
  admitPurpose(stating);
  return stating;
}
