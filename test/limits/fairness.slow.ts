import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { SHARES } from "../../shared/base/memory.ts";
import { CHAT, email, newSession, say, saying } from "../support/chat.ts";
import { type TestTenant, useGateway } from "../support/gateway.ts";
import { openStream, sse } from "../support/upstream.ts";
import { said, times, withImage } from "./inputs.ts";

const gateway = useGateway({ main: "test/limits/filling-worker.ts" });
const prose = (bytes: number): string => said("The harbour opens at nine. ".repeat(bytes / 27));

/** Sends most of a body, and the rest when told to. */
async function stalled(
  tenant: TestTenant,
  body: string,
  declared: boolean,
): Promise<() => Promise<number | undefined>> {
  const headers = { authorization: `Bearer ${tenant.key}`, ...(declared && { "content-length": body.length }) };
  const call = request(gateway.url + CHAT, { method: "POST", headers });
  onTestFinished(() => void call.on("error", () => {}).destroy());
  const status = new Promise<number | undefined>((resolve) =>
    call.on("response", (reply) => resolve(reply.resume().statusCode)),
  );
  call.write(body.slice(0, -10));
  await sleep(100);
  return () => {
    call.end(body.slice(-10));
    return status;
  };
}

test.each([true, false])("stalled uploads delay no other tenant (length declared: %s)", async (declared) => {
  gateway.upstream.handler = saying("Noted.");
  const [slow, other] = [await gateway.tenant(), await gateway.tenant()];
  const uploads = await Promise.all(times(6, () => stalled(slow, prose(4_000_000), declared)));
  for (const bytes of [300_000, 4_000_000]) expect((await other.post(CHAT, prose(bytes))).status).toBe(200);
  expect(await Promise.all(uploads.map((finish) => finish()))).toEqual(times(6, () => 200));
});

// The order also depends on when the client gets the processor to send its body.
test("a large call does not wait behind all the large calls of another tenant", { retry: 2 }, async () => {
  gateway.upstream.handler = saying("Noted.");
  const [busy, other] = [await gateway.tenant(), await gateway.tenant()];
  const order: string[] = [];
  const send = (tenant: TestTenant, name: string) =>
    tenant
      .post(CHAT, prose(tenant === busy ? 4_000_000 : 5_500_000), { "x-weir-session": `${name} ${Math.random()}` })
      .then(({ status }) => order.push(`${name} ${status}`));
  const queue = times(12, () => send(busy, "busy"));
  await Promise.race(queue);
  await Promise.all([...queue, send(other, "other")]);
  expect(order.indexOf("other 200")).toBeGreaterThan(0);
  expect(order.indexOf("other 200")).toBeLessThan(10);
});

test("an upload that stalls with most of the room does not hold up a shorter one", async () => {
  gateway.upstream.handler = saying("Noted.");
  const [slow, other] = [await gateway.tenant(), await gateway.tenant()];
  const finish = await stalled(slow, withImage(16_000_000, "Look"), true);
  await sleep(500);
  expect((await other.post(CHAT, withImage(8_000_000, "Look"))).status).toBe(200);
  expect(await finish()).toBe(200);
});

test.each(["generateContent", "streamGenerateContent?alt=sse"])(
  "clients that do not read their images delay no other tenant: %s",
  async (method) => {
    const [slow, other] = [await gateway.tenant({ media: "allow" }), await gateway.tenant()];
    const image = { inlineData: { mimeType: "image/png", data: "iVBO".repeat(3_000_000) } };
    const reply = { candidates: [{ content: { parts: [image] }, finishReason: "STOP" }] };
    gateway.upstream.handler = (received, response) => {
      if (received.url.endsWith("/completions")) return saying("Noted.")(received, response);
      return method === "generateContent" ? reply : void openStream(response).end(sse(reply));
    };
    const replies = times(3, () =>
      slow.post(`/gemini/v1beta/models/mock:${method}`, { contents: [{ parts: [{ text: "Draw" }] }] }),
    );
    await Promise.race(replies);
    await sleep(1000);
    expect((await other.post(CHAT, withImage(4_000_000, "Look"))).status).toBe(200);
    const texts = await Promise.all(replies.map(async (response) => (await response).text()));
    expect(texts.map((text) => text.includes(image.inlineData.data))).toEqual([true, true, true]);
  },
);

test("calls that wait for a reviewer delay no small call, and only so many of them wait", async () => {
  gateway.upstream.handler = saying("Noted.");
  const asking = await gateway.tenant({ actions: { email: "allow" }, budget: { session: 1, onExceed: "approve" } });
  const other = await gateway.tenant();
  const text = "The harbour opens at nine. ".repeat(3600);
  const ask = (index: number) => say(asking, `${text}${email(index)}`, newSession({ "x-weir-wait": "300" }));
  // They end with the runtime.
  const first = Promise.any(times(30, ask));
  await sleep(500);
  expect((await say(other, "Hello")).status).toBe(200);
  expect((await first).code).toBe("approval_required");
  expect((await say(asking, "Hello")).status).toBe(200);
});

test("the shares of all the Worker's caches fit the budget", async () => {
  const { shares }: any = await (await fetch(`${gateway.url}/_test/caches`)).json();
  expect(shares).toBeLessThanOrEqual(SHARES.caches);
});
