import { afterAll, beforeAll, expect, it } from "vitest";
import { email, newSession, say, saying } from "../../../support/chat.ts";
import { attributesIn, type Collector, startCollector } from "../../../support/collector.ts";
import { TestGateway } from "../../../support/gateway.ts";

const POLL = { timeout: 20_000 };
const gateway = new TestGateway();
let collector: Collector;

beforeAll(async () => {
  collector = await startCollector();
  await gateway.start({ vars: { WEIR_OTLP_ENDPOINT: collector.url } });
}, 600_000);
afterAll(() => Promise.all([gateway.stop(), collector?.stop()]));

const spans = () => collector.received("resourceSpans").flatMap(({ scopeSpans }) => scopeSpans[0].spans);
const points = (wanted: string) =>
  collector
    .received("resourceMetrics")
    .flatMap(({ scopeMetrics }) => scopeMetrics[0].metrics.filter(({ name }) => name === wanted))
    .flatMap(({ sum, histogram }) => (sum ?? histogram).dataPoints);
const total = (name: string, attribute?: string, value?: string) =>
  points(name)
    .filter((point) => !attribute || attributesIn(point)[attribute] === value)
    .reduce((sum, { asDouble, count }) => sum + Number(asDouble ?? count), 0);

it("gives the collector metrics that agree with the audit log, and spans in the caller's trace, with no content", async () => {
  const tenant = await gateway.tenant({ actions: { email: "allow", phone: "block" } });
  const [trace, parent] = ["4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"];
  gateway.upstream.handler = saying("Noted.");
  const traced = await say(tenant, email(1), newSession({ traceparent: `00-${trace}-${parent}-01` }));
  await say(tenant, email(2), { traceparent: `00-${trace}-${parent}-00` });
  await expect.poll(() => total("weir.calls"), POLL).toBe(2);
  await say(tenant, "Call +1 415 555 0132");
  gateway.upstream.handler = (_, response) => void response.destroy();
  await say(tenant, "Hello");
  await expect.poll(() => [total("weir.calls"), spans().length], POLL).toEqual([4, 3]);

  const usage = (await tenant.admin("GET", "/usage")).body;
  expect(usage.results).toMatchObject({ allowed: 2, refused: 1, failed: 1 });
  for (const [result, count] of Object.entries(usage.results))
    expect(total("weir.calls", "weir.result", result)).toBe(count);
  expect([total("weir.cost"), total("weir.call.duration")]).toEqual([usage.cost, 4]);
  expect(total("weir.tokens", "gen_ai.token.type", "input")).toBe(usage.tokens.input ?? 0);
  expect(total("weir.findings", "weir.type", "email")).toBe(2);

  const [first, refused, failed] = spans();
  expect(first).toMatchObject({ traceId: trace, parentSpanId: parent, name: "chat openai", kind: 2 });
  expect(attributesIn(first)).toMatchObject({
    "weir.tenant": tenant.id,
    "weir.request_id": traced.header("request-id"),
  });
  expect([attributesIn(refused)["error.type"], refused.status.code, failed.status.code]).toEqual([
    "blocked",
    undefined,
    2,
  ]);
  expect(JSON.stringify([spans(), collector.received("resourceMetrics")])).not.toMatch(/larkfield|555 0132|Hello/);
});

it("sends the collector's headers, tries a batch three times, and fails no call when the collector does", async () => {
  await gateway.runtime.restart({
    WEIR_OTLP_ENDPOINT: gateway.upstream.url,
    WEIR_OTLP_HEADERS: "authorization=Basic%20a=, x-team=one",
    WEIR_TRACE_SHARE: "0",
  });
  gateway.upstream.received = [];
  gateway.upstream.handler = (received, response) =>
    received.url === "/v1/metrics" ? void response.writeHead(503).end() : saying("Noted.")(received, response);
  expect((await say(await gateway.tenant(), "Hello")).status).toBe(200);
  await expect.poll(() => gateway.runtime.logs.join(), POLL).toContain("the collector answered 503");
  expect(gateway.upstream.received.slice(1)).toMatchObject(
    Array(3).fill({ headers: { authorization: "Basic a=", "x-team": "one" }, body: gateway.upstream.last.body }),
  );
});
