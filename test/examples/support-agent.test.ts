import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";

test("the support agent's example shows each party only what it needs", async () => {
  const command = ["run", "--silent", "--ignore-scripts", "example:support"];
  const { stdout } = await promisify(execFile)("npm", command);
  const saw = Object.fromEntries(stdout.split("## The ").map((part) => part.split(/\n(.*)/s)));

  for (const party of ["model", "agent's log"]) {
    expect(saw[party]).not.toMatch(/odile|varga|900412|536-41|Mill Lane|TRK-|orders-/i);
    expect(saw[party]).toMatch(/"level":"gold".*"amount":129\.5/s);
  }
  expect(saw.model).toMatch(/api_key.*not cleared for the type email/s);
  expect(saw["user service"].trim()).toBe('POST /lookup {"user_id":"U-1042"}');
  expect(saw["order service"]).toContain("authorization: Bearer orders-");
  expect(saw["search tool"].trim()).toBe("(nothing)");
  expect(saw["email tool"]).toMatch(/"to":"odile\.varga@fernhollow\.example".*TRK-88F2-41Q7/);
  expect(saw.customer).toMatch(/^Odile Varga, .* odile\.varga@fernhollow\.example\./);
  expect(saw.budget.trim()).toBe("16 of 100 spent");
});
