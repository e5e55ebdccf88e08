import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { placeholdersIn } from "../support/fakes.ts";
import { type TestTenant, useGateway } from "../support/gateway.ts";
import { confirm, go, press, see, signIn, useConsole } from "./browser.ts";

const gateway = useGateway();
const open = useConsole(gateway);

const EMAIL = "maria.garcia@fastmail.com";
const DISCLOSING = { upstreams: { openai: { actions: { email: "allow" } } } };

function chat(tenant: TestTenant, content: string, session = "chat-1") {
  gateway.upstream.handler = () => ({ choices: [{ index: 0, message: { role: "assistant", content: "Yes." } }] });
  const body = { model: "any", messages: [{ role: "user", content }] };
  return tenant.post("/openai/v1/chat/completions", body, { "x-weir-session": session, "x-weir-subject": "maria" });
}

const logged = (tenant: TestTenant, count: number) =>
  expect.poll(async () => (await tenant.admin("GET", "/usage")).body.calls, { timeout: 20_000 }).toBe(count);

test("signs in by keyboard, shows a reviewer only its pages, and signs out a revoked key", async () => {
  const tenant = await gateway.tenant();
  const { id, secret } = (await tenant.admin("POST", "/keys", { name: "Ada", role: "reviewer" })).body;
  const page = await open(`${tenant.id}/keys`, tenant.key);
  await see(page, "An agent's key cannot sign in");
  await signIn(page, secret);
  await see(page, "There is no such page for this key");
  const links = await page.getByRole("navigation").getByRole("link").allTextContents();
  expect(links).toEqual(["Overview", "Costs", "Sessions", "Subjects", "Audit", "Approvals"]);
  await page.reload();
  await go(page, "Overview");
  await see(page, "No calls in this period");
  await tenant.admin("DELETE", `/keys/${id}`);
  await go(page, "Audit");
  await see(page, "no longer accepted");
  expect(await page.evaluate("sessionStorage.length + localStorage.length")).toBe(0);
});

test("the playground opens with a round trip, then tries and deploys a draft", async () => {
  const tenant = await gateway.tenant();
  const page = await open(tenant.id);
  const pane = (name: string) => page.getByRole("region", { name });
  await pane("The agent gets back").locator("mark.value", { hasText: EMAIL }).waitFor();
  const seen = await pane("The provider sees").innerText();
  expect(seen).not.toContain(EMAIL);
  expect(placeholdersIn(seen, "EMAIL")).toHaveLength(1);

  const mail = { name: "a.eml", mimeType: "", buffer: Buffer.from(`Subject: Boiler\n\nWrite to ${EMAIL}`) };
  await page.locator("input[type=file]").setInputFiles(mail);
  await pane("The provider sees").getByText("Subject: Boiler").waitFor();
  expect(await pane("The provider sees").innerText()).not.toContain(EMAIL);
  expect(await page.getByLabel("Message").inputValue()).toContain(`Write to ${EMAIL}`);

  await page.getByRole("radio", { name: "Draft" }).check();
  await page.getByLabel("Draft policy").fill('{"mode": "enforce"');
  await see(page, "A } is missing");
  await page.getByLabel("Draft policy").fill('{"budget": {"session": "much"}}');
  await page.getByRole("alert").getByText("budget.session").waitFor();
  const upstreams = { strict: { protocol: "openai", url: gateway.upstream.url, actions: { email: "block" } } };
  await page.getByLabel("Draft policy").fill(JSON.stringify({ upstreams }));
  await page.getByLabel("Upstream").selectOption("strict");
  await see(page, "Weir refuses this call");
  await press(page, "Deploy draft");
  await confirm(page);
  expect((await tenant.admin("GET", "/policy")).body.policy).toEqual({ upstreams });

  await go(page, "Policy");
  await page.locator("ins", { hasText: '"email": "block"' }).waitFor();
  await page.getByRole("button", { name: /^Version 1/ }).click();
  await press(page, "Roll back to this");
  await confirm(page);
  expect((await tenant.admin("GET", "")).body.policyVersion).toBe(1);
});

test("charts, pages and searches traffic, and freezes and erases a session", async () => {
  const tenant = await gateway.tenant(DISCLOSING);
  for (let number = 0; number < 26; number++) await chat(tenant, number ? "Hello" : `Mail ${EMAIL}`, `chat-${number}`);
  await logged(tenant, 26);
  const page = await open(`${tenant.id}/overview`);
  await page.getByRole("slider", { name: "Calls over time" }).press("ArrowLeft");
  expect(await page.locator(":focus").getAttribute("aria-valuenow")).toBe("5");
  await go(page, "Costs");
  expect(await page.locator(".shade-5").textContent()).toBe("51 value");

  const rows = page.locator("main tbody tr");
  for (const [name, onLastPage] of [
    ["Sessions", 6],
    ["Audit", 1],
  ] as const) {
    await go(page, name);
    await page.getByRole("table", { name: name === "Audit" ? "Calls" : name }).waitFor();
    await press(page, "Next");
    await expect.poll(() => rows.count(), { timeout: 20_000 }).toBe(onLastPage);
  }
  await page.getByLabel("Text").fill("nobody@fastmail.com");
  await press(page, "Search");
  await see(page, "No record matches");
  await page.getByLabel("Text").fill(EMAIL);
  await press(page, "Search");
  await press(page, "Verify");
  await see(page, "The log is intact");
  expect(page.url()).not.toContain("maria");

  await page.getByRole("table", { name: "Calls" }).getByRole("link").last().click();
  await see(page, "95 of 100 left");
  await press(page, "Erase");
  await page.keyboard.press("Escape");
  await press(page, "Freeze");
  await confirm(page);
  expect((await chat(tenant, "Hello", "chat-0")).ok).toBe(false);
  await press(page, "Erase");
  await confirm(page);
  await see(page, "Nothing is held");
});

test("marks and grants a request, and exports the sample", async () => {
  const tenant = await gateway.tenant({ ...DISCLOSING, budget: { session: 1, onExceed: "approve" } });
  const ask = () => chat(tenant, `Mail ${EMAIL} about the zebra`);
  expect((await ask()).status).toBe(403);
  const page = await open(`${tenant.id}/approvals`);
  await press(page, "Missed value");
  await page.getByLabel("What should have been hidden").fill("zebra");
  await confirm(page);
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, "Export samples")]);
  expect(readFileSync(await file.path(), "utf8")).toContain("«zebra»");
  await press(page, "Grant");
  await confirm(page);
  await see(page, "Nothing is waiting");
  expect((await ask()).status).toBe(200);
});

test("creates, rotates and revokes a key, and stores a credential", async () => {
  const tenant = await gateway.tenant();
  const page = await open(`${tenant.id}/keys`);
  const works = async (secret: string) => (await gateway.runtime.admin("GET", "/whoami", undefined, secret)).ok;
  const takeSecret = async () => {
    await confirm(page);
    const secret = await page.locator(".secret").innerText();
    await press(page, "Close");
    await page.getByRole("cell", { name: "Reviewer" }).waitFor();
    return secret;
  };
  await press(page, "New key");
  await page.getByLabel("Name").fill("Ada");
  await page.getByLabel("Role").selectOption("reviewer");
  const first = await takeSecret();
  await press(page, "Rotate");
  const second = await takeSecret();
  expect([await works(first), await works(second)]).toEqual([false, true]);
  await press(page, "Revoke");
  await confirm(page);
  expect(await works(second)).toBe(false);

  await go(page, "Credentials");
  await press(page, "New credential");
  await page.getByLabel("Name").fill("CRM_TOKEN");
  await page.getByLabel("Value").fill("not to be read back");
  await confirm(page);
  await page.getByRole("cell", { name: "CRM_TOKEN" }).waitFor();
  expect(await page.locator("input").count()).toBe(0);
});

test("shows markup in every field of every answer as text, within a narrow screen", async () => {
  const markup = `"'><img src=x onerror=alert(1)><script>alert(1)</script><u id=planted>`;
  const tenant = await gateway.tenant({
    ...DISCLOSING,
    description: "Ours",
    budget: { session: 8, onExceed: "approve" },
  });
  const evidence = { id: "e1", content: "Bought a red bicycle in spring", subject: "maria", purpose: "support" };
  await chat(tenant, `Mail ${EMAIL}`);
  expect((await chat(tenant, "Mail priya.patel@fastmail.com")).status).toBe(403);
  expect((await tenant.post("/_weir/v1/sessions/chat-1/evidence", evidence)).ok).toBe(true);
  await logged(tenant, 3);
  const { session, subject } = (await tenant.admin("POST", "/refs", { session: "chat-1", subject: "maria" })).body;

  const page = await open(tenant.id, null);
  await page.setViewportSize({ width: 380, height: 800 });
  // The API refuses markup in most fields, so it is added to each string on the way to the page.
  await page.route("**/admin/tenants/*/**", async (route) => {
    const response = await route.fetch();
    const json = JSON.parse(await response.text(), (_, value) => (typeof value === "string" ? value + markup : value));
    await route.fulfill({ response, json });
  });
  await signIn(page, await tenant.newKey({ role: "admin", name: "Ada" }));
  const places = [
    "playground",
    "overview",
    "costs",
    "sessions",
    `sessions/${session}`,
    `subjects/${subject}`,
    "approvals",
    "policy",
    "keys",
    "credentials",
    "audit",
  ];
  for (const place of places) {
    await page.goto(`${gateway.url}/_weir/console#/${tenant.id}/${place}`);
    await page
      .getByRole("heading", {
        level: 1,
        name: place.includes("/") ? new RegExp(`^${place.split("s/")[0]}$`, "i") : place,
      })
      .waitFor();
    await expect.poll(() => page.locator("main").innerHTML(), { timeout: 20_000, message: place }).toContain("planted");
    await page.locator("[aria-busy=true]").first().waitFor({ state: "detached" });
    if (place === "audit") await press(page, "Details");
    expect(await page.locator("#planted, main img, main script").count(), place).toBe(0);
    expect(await page.evaluate("document.documentElement.scrollWidth"), place).toBeLessThanOrEqual(380);
  }
});

test("says when Weir cannot be reached, and tries again", async () => {
  const tenant = await gateway.tenant();
  const page = await open(`${tenant.id}/credentials`, null);
  await page.route("**/credentials", (route) => route.abort(), { times: 1 });
  await signIn(page, gateway.runtime.adminToken);
  await see(page, "Weir could not be reached");
  await press(page, "Try again");
  await see(page, "PROVIDER_KEY");
});
