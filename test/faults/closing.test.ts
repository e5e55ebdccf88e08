import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { newSession } from "../support/chat.ts";
import { type Headers, type TestTenant, useGateway } from "../support/gateway.ts";
import { FAULTY_WORKER, inject } from "./inject.ts";
import { emailOf } from "./planted.ts";
import { ROUTES, type Route } from "./routes.ts";

const gateway = useGateway(FAULTY_WORKER);
const EMAIL = emailOf(1, 0);
const actions = { email: "allow" };
const upstreams = { crm: { protocol: "http", actions }, desk: { protocol: "mcp", actions } };
let tenant: TestTenant;

async function call(route: Route, headers: Headers) {
  gateway.upstream.handler = () => route.answer("Done.", 1);
  const response = await tenant.post(route.path, route.request([`Mail ${EMAIL} now.`], 1), headers);
  return { status: response.status, retryAfter: response.headers.get("retry-after"), body: await response.text() };
}

function expectNothingLeft(body: string) {
  expect(gateway.upstream.received).toEqual([]);
  expect(body + gateway.runtime.logs.join("\n")).not.toContain(EMAIL);
}

afterEach(() => inject(gateway, {}));

describe.each([
  ["SESSIONS", {}],
  ["SUBJECTS", { subject: { limit: 1000 } }],
])("when %s throws", (binding, budget) => {
  it.each(["before", "after"])("%s its work, nothing is sent", async (when) => {
    tenant = await gateway.tenant({ actions, upstreams, budget });
    await inject(gateway, { [when]: { [binding]: 1 } });
    for (const route of ROUTES) {
      const answer = await call(route, newSession({ "x-weir-subject": "ada" }));
      expect(answer, route.name).toMatchObject({ status: 503, retryAfter: "1" });
      expectNothingLeft(answer.body);
    }
    await inject(gateway, {});
    expect((await call(ROUTES[0], newSession({ "x-weir-subject": "ada" }))).status).toBe(200);
    expect(gateway.upstream.raw).toContain(EMAIL);
  });
});

describe("with storage that works", () => {
  beforeEach(async () => {
    tenant = await gateway.tenant({ actions, upstreams });
  });

  it.each([
    ["a session", newSession()],
    ["no session", {}],
  ])("a detector that throws sends nothing, in %s", async (_, headers) => {
    await inject(gateway, { poison: EMAIL });
    for (const route of ROUTES) {
      const answer = await call(route, headers);
      expect(answer.status, route.name).toBe(500);
      expectNothingLeft(answer.body);
    }
  });

  it("an empty 200 from a model or an MCP server is an error", async () => {
    gateway.upstream.handler = (_, response) => void response.setHeader("content-type", "application/json").end();
    for (const route of ROUTES.filter(({ kind, name }) => kind === "model" || name === "mcp")) {
      const response = await tenant.post(route.path, route.request(["Hello"], 1));
      expect(await response.text(), route.name).toContain("upstream_failed");
    }
  });
});
