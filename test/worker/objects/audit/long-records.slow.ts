import { expect, it } from "vitest";
import { email, newSession, say, saying } from "../../../support/chat.ts";
import { useGateway } from "../../../support/gateway.ts";

const gateway = useGateway();
const list = Array.from({ length: 30_000 }, (_, index) => email(index)).join("\n");

async function callsWith(tenant, value: string) {
  return (await tenant.admin("POST", "/audit/flows", { value })).body;
}

it.each([{}, newSession()])("finds the last of 30,000 disclosed values, with %j", async (headers) => {
  const tenant = await gateway.tenant({ actions: { email: "allow" }, budget: { session: 1_000_000 } });
  gateway.upstream.handler = saying("Fine.");
  expect((await say(tenant, list, headers)).status).toBe(200);
  // A session sends its copy to the log when it is erased.
  const { session } = (await tenant.admin("POST", "/refs", { session: headers["x-weir-session"] ?? "none" })).body;
  await tenant.admin("DELETE", `/sessions/${session}`);
  for (const index of [5, 29_990])
    expect(await callsWith(tenant, email(index))).toMatchObject({
      calls: 1,
      truncated: 0,
      flows: [{ fate: "disclosed" }],
    });
  expect((await tenant.admin("GET", "/usage")).body.calls).toBe(1);
  expect((await tenant.admin("POST", "/audit/verify", {})).body.ok).toBe(true);
});

it("finds a value in history that a later part of a listing holds", async () => {
  const [tenant, session] = [await gateway.tenant(), newSession()];
  gateway.upstream.handler = saying("Fine.");
  for (const turns of [[list], [list, "Go on"], [list, "Go on", "And then?"]]) await say(tenant, turns, session);
  expect((await callsWith(tenant, email(29_990))).calls).toBe(3);
});
