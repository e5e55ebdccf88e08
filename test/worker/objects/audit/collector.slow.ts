import { afterAll, beforeAll, expect, it } from "vitest";
import { nextLink, ORIGIN } from "../../../../shared/features/audit/chain.ts";
import { email, newSession, say, saying } from "../../../support/chat.ts";
import { attributesIn, type Collector, startCollector } from "../../../support/collector.ts";
import { randomText } from "../../../support/fakes.ts";
import { useGateway } from "../../../support/gateway.ts";
import { MockUpstream } from "../../../support/upstream.ts";

const gateway = useGateway();
let collector: Collector;
let door: MockUpstream;

beforeAll(async () => {
  [collector, door] = await Promise.all([startCollector(), MockUpstream.start()]);
});
afterAll(() => Promise.all([collector?.stop(), door?.close()]));

it("pushes every record to the OpenTelemetry Collector, through an outage and a restart, with no content", async () => {
  let isDown = true;
  door.handler = async ({ url, body, headers }, response) => {
    const request = { method: "POST", body, headers: { "content-type": `${headers["content-type"]}` } };
    response.writeHead(isDown ? 503 : (await fetch(collector.url + url, request)).status).end();
  };
  const token = randomText(24);
  const audit = { collector: { url: `${door.url}/v1/logs`, credential: "OTEL" } };
  const tenant = await gateway.tenant({ audit, actions: { email: "allow" } }, { OTEL: token });
  gateway.upstream.handler = saying("Yes.");
  const session = newSession({ "x-weir-subject": "ada lovelace" });
  const ids: unknown[] = [];
  for (let n = 0; n < 10; n++) ids.push((await say(tenant, email(n), n % 2 ? session : {})).header("request-id"));
  const status = async () => (await tenant.admin("GET", "/audit/collector")).body;
  await expect.poll(status, { timeout: 20_000 }).toMatchObject({ fault: "The collector answered with 503." });

  await gateway.runtime.restart();
  isDown = false;
  const logs = () => collector.received("resourceLogs").flatMap(({ scopeLogs }) => scopeLogs[0].logRecords);
  const pushed = () => logs().map((log) => attributesIn(log)["weir.request_id"]);
  await expect.poll(pushed, { timeout: 60_000 }).toEqual(expect.arrayContaining(ids));

  const { "weir.shard": shard } = attributesIn(logs().find((log) => attributesIn(log)["weir.request_id"] === ids[1]));
  let link = ORIGIN;
  for (const log of logs().filter((each) => attributesIn(each)["weir.shard"] === shard)) {
    if (Number(attributesIn(log)["weir.seq"]) <= link.seq) continue;
    link = nextLink(link, log.body.stringValue);
    expect(attributesIn(log)["weir.hash"]).toBe(link.hash);
  }
  expect(link.seq).toBeGreaterThanOrEqual(5);
  expect(door.last.headers.authorization).toBe(`Bearer ${token}`);
  expect(door.raw).not.toMatch(/larkfield|lovelace/);
});
