import { resourceOf, SCOPE } from "../../../shared/base/otlp.ts";
import type { CallRecord } from "../../../shared/features/audit/record.ts";
import { Metrics } from "../../../shared/features/telemetry/metrics.ts";
import { spanOf } from "../../../shared/features/telemetry/spans.ts";
import type { CallContext } from "../../pipeline/context.ts";
import type { Hooks } from "../../pipeline/hooks.ts";
import type { Env } from "../../platform/env.ts";
import { logFailure } from "../../platform/failures.ts";

const BATCH_MS = 2000;
/** Of spans and points together. It keeps a batch under 1 MB. */
const MAX_BATCH_ITEMS = 500;
const TIMEOUT_MS = 5000;
const RETRY_MS = [1000, 3000];
const RETRY_STATUSES = new Set([429, 502, 503, 504]);
/** With a collector that hangs, later batches are dropped and do not pile up. */
const MAX_BATCHES_SENDING = 4;

interface Batch {
  metrics: Metrics;
  spans: object[];
  openedAt: number;
}

let open: Batch | undefined;
/** When each batch that is on its way was sent. */
let sending: number[] = [];
let lastEnd = 0;
let instance: string | undefined;

/** As in OpenTelemetry's own variable: `name=value,name=value`, with escapes as in a URL. */
const headersOf = (text = ""): [string, string][] =>
  Array.from(text.matchAll(/([^=,\s]+)\s*=([^,]*)/g), ([, name, value]) => [name, decodeURIComponent(value.trim())]);

/** Tries again where OTLP says that the collector did not take the batch, and may later. */
async function post(env: Env, signal: "metrics" | "traces", batch: object, retryMs: number[]): Promise<void> {
  const url = `${env.WEIR_OTLP_ENDPOINT?.replace(/\/$/, "")}/v1/${signal}`;
  const body = JSON.stringify(batch);
  for (const waitMs of [...retryMs, undefined]) {
    const timeout = AbortSignal.timeout(TIMEOUT_MS);
    try {
      const response = await fetch(url, {
        method: "POST",
        headers: [...headersOf(env.WEIR_OTLP_HEADERS), ["content-type", "application/json"]],
        body,
        redirect: "manual",
        signal: timeout,
      });
      await response.body?.cancel();
      if (response.ok) return;
      if (waitMs === undefined || !RETRY_STATUSES.has(response.status))
        return console.error(`weir: the collector answered ${response.status}, so some ${signal} were lost`);
    } catch (error) {
      // A collector that is only slow may have counted it.
      if (waitMs === undefined || timeout.aborted)
        return logFailure(`the collector was not reached, so some ${signal} were lost`, error);
    }
    await scheduler.wait(waitMs);
  }
}

/** Sends what this isolate holds, and waits so long before each retry. The audit log is the record that loses nothing. */
export async function flushTelemetry(env: Env, retryMs = RETRY_MS): Promise<void> {
  if (!open) return;
  const { metrics, spans, openedAt } = open;
  const now = Date.now();
  open = undefined;
  sending = sending.filter((at) => now - at < TIMEOUT_MS);
  if (sending.length >= MAX_BATCHES_SENDING)
    return console.error("weir: the collector is slow, so some telemetry was dropped");
  // One writer's intervals may be neither empty nor overlapping, and a Worker's clock stands still between waits.
  const from = Math.max(openedAt, lastEnd);
  lastEnd = Math.max(now, from + 1);
  instance ??= crypto.randomUUID();
  const resource = resourceOf({ "service.instance.id": instance });
  const scopeMetrics = [{ scope: SCOPE, metrics: metrics.encode(from, lastEnd) }];
  sending.push(now);
  await Promise.all([
    post(env, "metrics", { resourceMetrics: [{ resource, scopeMetrics }] }, retryMs),
    spans.length > 0 &&
      post(env, "traces", { resourceSpans: [{ resource, scopeSpans: [{ scope: SCOPE, spans }] }] }, retryMs),
  ]);
  if (sending.includes(now)) sending.splice(sending.indexOf(now), 1);
}

/** The call that opens a batch stays alive to send it. */
function finished({ env, background, tenant, request }: CallContext, record: CallRecord): void {
  if (!env.WEIR_OTLP_ENDPOINT) return;
  const now = Date.now();
  if (!open) {
    const batch = { metrics: new Metrics(), spans: [], openedAt: now };
    open = batch;
    background.waitUntil(scheduler.wait(BATCH_MS).then(() => (open === batch ? flushTelemetry(env) : undefined)));
  }
  open.metrics.add(tenant.id, record);
  const span = spanOf(tenant.id, record, request.headers.get("traceparent"), Number(env.WEIR_TRACE_SHARE ?? 1));
  if (span) open.spans.push(span);
  // An overdue batch has lost the request that was to send it.
  if (open.spans.length + open.metrics.size >= MAX_BATCH_ITEMS || now - open.openedAt > 2 * BATCH_MS) {
    background.waitUntil(flushTelemetry(env));
  }
}

export const telemetryHooks: Hooks = { finished };
