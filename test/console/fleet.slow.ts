import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { say, saying } from "../support/chat.ts";
import { useGateway } from "../support/gateway.ts";
import { startProvider } from "../support/identity-provider.ts";
import { confirm, go, press, see, useConsole } from "./browser.ts";

const gateway = useGateway();
const otherOrigins: string[] = [];
const open = useConsole(gateway, otherOrigins);

test("the operator writes a base policy, sees what it would change, rolls it out and rolls it back", async () => {
  const page = await open("~/bases");
  await press(page, "New base");
  await page.getByLabel("Name").fill("standard");
  await confirm(page);
  const tenant = await gateway.tenant({ actions: { email: "allow" } }, {}, { base: "standard" });
  const draft = page.getByRole("textbox", { name: "Base policy" });

  await draft.fill('{"budget": {"session": 50}\n "locked": []}');
  await see(page, /Line 2 A comma/);
  await draft.fill('{\n"locked": ["budgte"]}');
  await press(page, "Preview");
  await see(page, /Line 2 .*did you mean budget/);
  await draft.fill('{"budget": {"session": 50}, "locked": ["actions.email"]}');
  await page.reload();
  await press(page, "Preview");
  await see(page, "This changes 1 of 1 tenant.");
  expect(await page.getByRole("table", { name: "What changes" }).innerText()).toMatch(/budget.session\s+100\s+50/);
  expect(await page.getByRole("table", { name: /overrules/ }).innerText()).toContain(tenant.id);
  await confirm(page);
  await see(page, "Version 2 is live for 1 tenant.");
  await press(page, "Roll back to this");
  await confirm(page);
  await see(page, "Version 1 is live for 1 tenant.");
  await go(page, "Changes");
  await see(page, "Roll back base");
});

test("the operator finds a tenant by its usage, changes its hosts, exports it and deletes it", async () => {
  const tenant = await gateway.tenant();
  gateway.upstream.handler = saying("Noted.");
  await say(tenant, "Hello");
  const page = await open("~/usage");
  await see(page, tenant.id);
  await page.getByRole("link", { name: tenant.id }).click();
  await go(page, "Settings");
  await press(page, "Change");
  await page.getByLabel("Allowed hosts").fill("api.openai.com, *.example.com");
  await page.getByLabel("Base policy").selectOption("standard");
  await confirm(page);
  await see(page, "*.example.com");
  expect((await tenant.admin("GET", "")).body).toMatchObject({
    allowedHosts: ["api.openai.com", "*.example.com"],
    base: "standard",
  });

  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Export the tenant")]);
  expect(readFileSync(await download.path(), "utf8")).toContain('"kind":"policy"');
  await press(page, "Delete the tenant");
  await page.getByLabel("The tenant's id").fill(tenant.id);
  await confirm(page);
  await see(page, `${tenant.id} is deleted.`);
  expect((await tenant.admin("GET", "")).status).toBe(404);
});

test("a person signs in at their provider, lands on the page that they asked for, and signs out", async () => {
  const tenant = await gateway.tenant();
  const provider = await startProvider(gateway.url);
  otherOrigins.push(provider.issuer);
  provider.person = { email: "ada@larkfield.example", email_verified: true, groups: ["admins"] };
  const rules = [{ claim: "groups", is: "admins", role: "admin", tenant: tenant.id }];
  await gateway.runtime.restart({ ...provider.vars, WEIR_ROLES: JSON.stringify(rules) });

  const page = await open(`${tenant.id}/settings`, null);
  await press(page, "Use your organization's sign-in");
  await see(page, "ada@larkfield.example");
  await see(page, "Allowed hosts");
  expect(await page.getByRole("button", { name: /^(Change|Delete the tenant)$/ }).count()).toBe(0);
  await press(page, "Sign out");
  await see(page, "Sign in to the console");
  expect((await page.context().cookies()).map(({ name }) => name)).not.toContain("weir-person");
  provider.stop();
});
