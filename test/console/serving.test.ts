import { expect, test } from "vitest";
import { useGateway } from "../support/gateway.ts";

const gateway = useGateway();

test.each([
  ["", "text/html"],
  ["/", "text/html"],
  ["/main.js", "text/javascript"],
  ["/editor.js", "text/javascript"],
  ["/main.css", "text/css"],
  ["/icon.svg", "image/svg+xml"],
])("serves /_weir/console%s with no key, under a strict policy", async (path, type) => {
  const url = `${gateway.url}/_weir/console${path}`;
  const { headers } = await fetch(url);
  expect(headers.get("content-type")).toContain(type);
  const policy = headers.get("content-security-policy");
  for (const directive of ["default-src 'none'", "frame-ancestors 'none'", "trusted-types 'none'"])
    expect(policy).toContain(directive);
  expect(policy).not.toMatch(/unsafe|https?:|data:|\*/);
  expect((await fetch(url, { headers: { "if-none-match": headers.get("etag")! } })).status).toBe(304);
});
