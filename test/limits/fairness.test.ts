import { request } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { CHAT, saying } from "../support/chat.ts";
import { type TestTenant, useGateway } from "../support/gateway.ts";
import { said, times } from "./inputs.ts";

const gateway = useGateway();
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
  await new Promise((resolve) => setTimeout(resolve, 100));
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

test("a large call does not wait behind all the large calls of another tenant", async () => {
  gateway.upstream.handler = saying("Noted.");
  const [busy, other] = [await gateway.tenant(), await gateway.tenant()];
  const order: string[] = [];
  const send = (tenant: TestTenant, name: string) =>
    tenant
      .post(CHAT, prose(4_000_000), { "x-weir-session": `${name} ${Math.random()}` })
      .then(({ status }) => order.push(`${name} ${status}`));
  const queue = times(8, () => send(busy, "busy"));
  await Promise.race(queue);
  await Promise.all([...queue, send(other, "other")]);
  expect(order.indexOf("other 200")).toBeGreaterThan(0);
  expect(order.indexOf("other 200")).toBeLessThan(7);
});
