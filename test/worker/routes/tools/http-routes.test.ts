import { describe, expect, test } from "vitest";
import { useGateway } from "../../../support/gateway.ts";
import { withTool } from "./support.ts";

const gateway = useGateway();

test("the addresses that a tool gives for itself lead through Weir, and back", async () => {
  const base = `${gateway.upstream.url}/v2`;
  const { send, post } = await withTool(gateway, { url: base });
  const others = { html_url: `${base}/users`, other: `${base}0/users` };
  gateway.upstream.handler = (_, response) => {
    response.setHeader("link", `<${base}/users?page=2>; rel="next", </v2/users?page=9>; rel="last"`);
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ next: `${base}/users?page=2`, ...others }).replaceAll("/users?", "\\/users?"));
  };
  const reply = await send("GET", "/crm/users");
  const next = `${gateway.url}/crm/users?page=2`;
  expect(await reply.json()).toEqual({ next, ...others });
  expect(reply.headers.get("link")).toBe(`<${next}>; rel="next", <${gateway.url}/crm/users?page=9>; rel="last"`);
  await post("/crm/views", { of: next });
  expect(gateway.upstream.last.json).toEqual({ of: `${base}/users?page=2` });
  gateway.upstream.handler = () => ({});
});

test("the address of the next page keeps its cursor", async () => {
  const { send, result } = await withTool(gateway);
  const query = "?$skiptoken=RFNwdAIAAQAAACpHcm91cF85ZjNhMWM3ZS01YjJk&$top=5";
  const page = await result({ "@odata.nextLink": `${gateway.upstream.url}/groups${query}` });
  await send("GET", page["@odata.nextLink"].slice(gateway.url.length));
  expect(gateway.upstream.last.url).toBe(`/groups${query}`);
});

describe("which tool", () => {
  test("a forbidden route stays forbidden however it is spelled", async () => {
    const { send } = await withTool(gateway, { tools: { "* /admin/*": { allow: false }, "GET /admin/status": {} } });
    const spellings = [
      "/admin/x",
      "/ADMIN/x",
      "//admin//x/",
      "/%61dmin/x",
      "/%2561dmin/x",
      "/admin%2Fx",
      "/admin;v=1/x",
    ];
    for (const path of spellings) expect((await send("GET", `/crm${path}`)).status, path).toBe(403);
    expect((await send("POST", "/crm/admin/status")).status).toBe(403);
    expect((await send("GET", "/crm/admin/status?_method=DELETE")).status).toBe(403);
    expect((await send("GET", "/crm/a/%252e%252e/admin/x")).status).toBe(400);
    expect(gateway.upstream.received).toEqual([]);
    expect((await send("GET", "/crm/admin/status/")).status).toBe(200);
  });

  test("an upstream that is not allowed has only its allowed tools", async () => {
    const { tenant, send } = await withTool(gateway, { allow: false, tools: { "GET /users/*": { allow: true } } });
    expect((await send("GET", "/crm/orders/1")).status).toBe(403);
    expect(await tenant.recordOf(await send("GET", "/crm/users/1"))).toMatchObject({
      status: 200,
      operation: "GET /users/*",
    });
  });

  test("a restored value cannot lead to another tool", async () => {
    const results = { fields: { "$.team": "pseudonymize" } };
    const { send, result } = await withTool(gateway, {
      actions: { field: "allow" },
      results,
      tools: { "GET /payroll": { allow: false } },
    });
    const { team } = await result({ team: "payroll" });
    expect((await send("GET", `/crm/${team}`)).status).toBe(403);
    expect(gateway.upstream.received).toEqual([]);
  });

  test("a key that could match no call is refused when the policy is deployed", async () => {
    await expect(withTool(gateway, { tools: { "/admin": { allow: false } } })).rejects.toThrow(/method and a path/);
  });
});
