import { attributesOf, nanosOf } from "../../base/otlp.ts";
import type { CallRecord } from "../audit/record.ts";

const TRACEPARENT = /^[\da-f]{2}-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-([\da-f]{2})/;
const TRACE_ID_CHARS = 32;
const SPAN_ID_CHARS = 16;
const SERVER = 2;
const ERROR = 2;

/**
 * A call as a span of OTLP's, unless it is not sampled. With a `traceparent` the caller has decided that, and otherwise
 * `share` of all calls are. Its ids come from the request id, so a span leads to its audit record.
 */
export function spanOf(
  tenant: string,
  record: CallRecord,
  traceparent: string | null,
  share: number,
): object | undefined {
  const digits = record.requestId.replaceAll("-", "");
  const own = digits.slice(0, TRACE_ID_CHARS);
  const [, traceId = own, parentSpanId, flags] = TRACEPARENT.exec(traceparent ?? "") ?? [];
  const isSampled = flags ? Number.parseInt(flags, 16) & 1 : Number.parseInt(own.slice(0, 8), 16) < share * 2 ** 32;
  if (!isSampled) return undefined;
  return {
    traceId,
    parentSpanId,
    // The further records of a batch add -2, -3 and so on to its id.
    spanId: digits.slice(-SPAN_ID_CHARS),
    name: `${record.operation} ${record.upstream}`,
    kind: SERVER,
    startTimeUnixNano: nanosOf(record.at),
    endTimeUnixNano: nanosOf(record.at + (record.durationMs ?? 0)),
    // A refusal is Weir doing its job.
    status: record.result === "failed" ? { code: ERROR } : undefined,
    attributes: attributesOf({
      "weir.tenant": tenant,
      "weir.request_id": record.requestId,
      "weir.upstream": record.upstream,
      "weir.operation": record.operation,
      "weir.result": record.result,
      "weir.verdict": record.verdict,
      "weir.outcome": record.outcome,
      "weir.cost": record.cost,
      "weir.types": [...new Set(record.findings.map(({ type }) => type))],
      "error.type": record.code,
      "http.response.status_code": record.status,
      "gen_ai.request.model": record.model,
      "gen_ai.usage.input_tokens": record.tokens?.input,
      "gen_ai.usage.output_tokens": record.tokens?.output,
    }),
  };
}
