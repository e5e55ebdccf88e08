import { attributesOf, nanosOf, resourceOf, SCOPE } from "../../base/otlp.ts";
import { type AuditEntry, isChange } from "./entry.ts";
import { resultOf } from "./result.ts";

const INFO = { severityNumber: 9, severityText: "INFO" };

function logRecordOf({ shard, seq, hash, record }: AuditEntry): object {
  const place = { "weir.shard": shard, "weir.seq": seq, "weir.hash": hash, "weir.request_id": record.requestId };
  const own = isChange(record)
    ? { "weir.change": record.change }
    : {
        "weir.upstream": record.upstream,
        "weir.operation": record.operation,
        "weir.result": resultOf(record),
        "weir.verdict": record.verdict,
        "weir.outcome": record.outcome,
        "weir.cost": record.cost,
        "http.response.status_code": record.status,
      };
  return {
    timeUnixNano: nanosOf(record.at),
    ...INFO,
    eventName: isChange(record) ? "weir.change" : "weir.call",
    traceId: isChange(record) ? undefined : record.traceId,
    // As text, so that the chain can be followed from what the collector keeps.
    body: { stringValue: JSON.stringify(record) },
    attributes: attributesOf({ ...place, ...own }),
  };
}

/** Audit records as the body of an OTLP request for logs. */
export const otlpLogsOf = (tenant: string, entries: readonly AuditEntry[]): object => ({
  resourceLogs: [
    {
      resource: resourceOf({ "weir.tenant": tenant }),
      scopeLogs: [{ scope: SCOPE, logRecords: entries.map(logRecordOf) }],
    },
  ],
});
