import { expect, test } from "vitest";
import { workspace } from "./weir.ts";

const { weir, listen, filesUnder } = workspace();

test("a tenant's export that fails halfway leaves no part of it behind", async () => {
  const url = await listen((request, response) => {
    if (!request.url?.includes("cursor")) response.end(JSON.stringify({ entries: [{ kind: "tenant" }], cursor: "1:" }));
    else response.writeHead(503).end(JSON.stringify({ error: { message: "Storage did not answer." } }));
  });
  const { code, stderr } = await weir(`tenants export acme --url ${url}`, { env: { WEIR_ADMIN_TOKEN: "token" } });
  expect([code, stderr]).toEqual([1, "error: Storage did not answer.\n"]);
  expect(filesUnder("acme")).toEqual([]);
});
