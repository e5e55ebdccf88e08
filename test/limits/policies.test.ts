import { expect, test } from "vitest";
import { CHAT, saying } from "../support/chat.ts";
import { useGateway } from "../support/gateway.ts";
import { said, times } from "./inputs.ts";

const gateway = useGateway();

test("three tenants with 200,000 words each are served in turn under the heap's cap", async () => {
  gateway.upstream.handler = saying("Noted.");
  const tenants = [];
  for (const prefix of ["orl", "tav", "wem"]) {
    const words = times(200_000, (index) => `${prefix}${index.toString(36)} freight`);
    tenants.push({ prefix, tenant: await gateway.tenant({ wordLists: [{ id: "clients", type: "client", words }] }) });
  }
  for (const { prefix, tenant } of [...tenants, ...tenants]) {
    expect((await tenant.post(CHAT, said(`ask ${prefix}zz9\nfreight about it`))).status).toBe(200);
    expect(JSON.stringify(gateway.upstream.received.at(-1))).toMatch(/ask \[CLIENT_/);
  }
}, 60_000);

test("a text on which a tenant's rules take too much work is refused, and the next call is served", async () => {
  gateway.upstream.handler = saying("Noted.");
  const tenant = await gateway.tenant({
    rules: times(10, (n) => ({ id: `r${n}`, type: "code", pattern: "[a-z]{1,2000}#" })),
  });
  const refused = await tenant.post(CHAT, said(`${"q".repeat(900_000)}#`));
  expect([refused.status, await refused.text()]).toEqual([413, expect.stringContaining("rules take too much work")]);
  expect(gateway.upstream.received).toEqual([]);
  expect((await tenant.post(CHAT, said(`${"q".repeat(20_000)}#`))).status).toBe(200);
});
