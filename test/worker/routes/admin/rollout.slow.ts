// FLEET_TENANTS=1000 runs it at full size.
import { expect, it } from "vitest";
import { CHAT, conversation, email, saying } from "../../../support/chat.ts";
import { useGateway } from "../../../support/gateway.ts";

const TENANTS = Number(process.env.FLEET_TENANTS ?? 20);
const CALLERS = 4;
const gateway = useGateway();

async function must(method: string, path: string, body: unknown) {
  const reply = await gateway.runtime.admin(method, path, body);
  expect(reply.ok, JSON.stringify(reply.body)).toBe(true);
  return reply.body;
}

async function forEachTenant(work: (index: number) => Promise<void>) {
  let next = 0;
  const worker = async () => {
    while (next < TENANTS) await work(next++);
  };
  await Promise.all(Array.from({ length: 8 }, worker));
}

it(
  `changes a base across ${TENANTS} tenants and back, under traffic, with no failed call`,
  async () => {
    const upstreams = { openai: { protocol: "openai", url: gateway.upstream.url } };
    const base = (action: string) => ({ policy: { upstreams, actions: { email: action }, locked: ["actions.email"] } });
    await must("POST", "/bases/standard", base("allow"));
    const keys: string[] = [];
    async function add(index: number) {
      await must("PUT", `/tenants/t${index}`, { base: "standard" });
      // Every tenth has a setting of its own that the new lock overrules.
      const policy = { budget: { session: 100 + index }, ...(index % 10 === 0 && { actions: { email: "allow" } }) };
      await must("POST", `/tenants/t${index}/policy`, { policy });
      keys[index] = (await must("POST", `/tenants/t${index}/keys`, { name: "agent" })).secret;
    }
    await forEachTenant(add);

    gateway.upstream.handler = saying("Noted.");
    const statuses: Record<number, number> = {};
    let calls = 0;
    async function call(key: string) {
      const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
      const body = JSON.stringify(conversation(`Write to ${email(calls++)}`));
      const response = await fetch(gateway.url + CHAT, { method: "POST", headers, body });
      await response.text();
      statuses[response.status] = (statuses[response.status] ?? 0) + 1;
    }
    async function underTraffic(change: () => Promise<unknown>) {
      let isOver = false;
      const caller = async () => {
        while (!isOver) await call(keys[(calls * 7) % TENANTS]);
      };
      const traffic = Array.from({ length: CALLERS }, caller);
      const flowing = (since: number) =>
        expect.poll(() => calls - since, { timeout: 60_000 }).toBeGreaterThan(2 * CALLERS);
      await flowing(calls);
      const before = calls;
      const result = await change();
      console.log(`${calls - before} calls began during the change`);
      expect(calls - before).toBeGreaterThanOrEqual(Math.floor(TENANTS / 50));
      await flowing(calls);
      isOver = true;
      await Promise.all(traffic);
      return result;
    }
    async function sentInClear() {
      gateway.upstream.received = [];
      await forEachTenant((index) => call(keys[index]));
      return gateway.upstream.received.filter(({ body }) => body.includes("@larkfield")).length;
    }

    expect(await underTraffic(() => must("POST", "/bases/standard", base("pseudonymize")))).toMatchObject({
      version: 2,
      checked: TENANTS,
      changes: [{ path: "$.actions.email", before: "allow", after: "pseudonymize", tenants: TENANTS }],
      overruled: [{ path: "$.actions.email", tenants: Math.ceil(TENANTS / 10) }],
    });
    expect(await sentInClear()).toBe(0);
    expect(await underTraffic(() => must("POST", "/bases/standard/rollback", {}))).toMatchObject({ version: 1 });
    expect(await sentInClear()).toBe(TENANTS);
    console.log(`${calls} calls in all`);
    expect(statuses).toEqual({ 200: calls });
  },
  Math.max(60_000, TENANTS * 1500),
);
