import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { beforeEach, expect, test } from "vitest";
import { email, say, saying } from "../support/chat.ts";
import { useGateway } from "../support/gateway.ts";
import { confirm, go, press, see, useConsole } from "./browser.ts";

const gateway = useGateway();
const open = useConsole(gateway);

const DISCLOSING = { upstreams: { openai: { actions: { email: "allow" } } } };
const as = (user: string) => ({ "x-weir-session": `${user}'s chat`, "x-weir-subject": user });
const soon = { timeout: 20_000 };
const rowsOf = (page: Page, name: string) => page.getByRole("table", { name, exact: true }).locator("tbody tr");
const sees = (page: Page) =>
  expect.poll(() => page.getByRole("region", { name: "The provider sees" }).innerText(), soon);

async function search(page: Page, text: string) {
  await page.getByLabel("Text").fill(text);
  await press(page, "Search");
}

beforeEach(() => {
  gateway.upstream.handler = saying("Yes.");
});

test("every page says so when nothing is enforced", async () => {
  const tenant = await gateway.tenant({ mode: "observe", actions: { email: "block" } });
  await say(tenant, email(1), as("ada"));
  const page = await open(tenant.id);
  await sees(page).toContain("maria.garcia@fastmail.com");
  await see(page, "If it were: blocked");
  for (const name of ["Overview", "Costs", "Sessions", "Subjects", "Approvals", "Policy", "Keys", "Audit"]) {
    await go(page, name);
    await page.getByRole("heading", { level: 1, name }).waitFor();
    await see(page, "The live policy only observes");
  }
  await rowsOf(page, "Calls").getByText("Observed").waitFor();
  await press(page, "Details");
  await see(page, "it went out with its real values");
  await rowsOf(page, "Findings").getByText("Disclosed").waitFor();
});

test("the pages agree on what was refused, a record says why, and Back returns to the last search", async () => {
  const tenant = await gateway.tenant({ ...DISCLOSING, budget: { session: 8, onExceed: "block" } });
  await say(tenant, email(1), as("ada"));
  await say(tenant, [email(1), "Thanks"], as("ada"));
  await say(tenant, email(1).toUpperCase(), as("bob"));
  const { json } = await say(tenant, email(2), as("bob"));
  await say(tenant, email(2), { ...as("bob"), "x-weir-dry-run": "true" });
  gateway.upstream.handler = (_, response) => void response.writeHead(500).end("{}");
  await say(tenant, "Hello");

  const page = await open(`${tenant.id}/overview`);
  await see(page, "20% of calls");
  expect(await page.locator("figcaption").first().innerText()).toMatch(/Allowed 3\s+Refused 1\s+Failed 1/);
  await go(page, "Costs");
  expect(await page.locator(".shade-5").textContent()).toBe("102 values");
  await go(page, "Audit");
  await page.getByLabel("Result").selectOption("refused");
  await press(page, "Search");
  await expect.poll(() => rowsOf(page, "Calls").count(), soon).toBe(1);
  await press(page, "Details");
  expect(json.error.message).toContain(await page.locator("dialog .notice").innerText());
  await see(page, "Would have cost");
  await press(page, "Close");

  await page.getByLabel("Result").selectOption("");
  await search(page, email(2));
  await rowsOf(page, "Where this value went").getByText("Unsent").waitFor();
  await search(page, email(1));
  await expect.poll(() => rowsOf(page, "Calls").getByText("Disclosed").count(), soon).toBe(3);
  await see(page, "in history");
  await rowsOf(page, "Calls").getByRole("link").last().click();
  await see(page, "Timeline");
  await page.goBack();
  await expect.poll(() => rowsOf(page, "Calls").getByText("Disclosed").count(), soon).toBe(3);
  expect(await page.getByLabel("Text").inputValue()).toBe(email(1));
  expect(page.url() + (await page.evaluate("history.state"))).not.toContain("guest");
});

test("a subject's page shows where their data went, exports it and erases them", async () => {
  const tenant = await gateway.tenant(DISCLOSING);
  await say(tenant, `${email(1)}, +1 415 555 0132`, as("ada"));
  const { subject } = (await tenant.admin("POST", "/refs", { subject: "ada" })).body;
  await tenant.admin("POST", `/subjects/${subject}/consents`, { purpose: "marketing", status: "withdrawn" });
  const page = await open(`${tenant.id}/subjects`);
  await page.getByLabel("Subject id").fill("ada");
  await press(page, "Open");
  await expect
    .poll(() => rowsOf(page, "Where their data went").allTextContents(), soon)
    .toEqual([expect.stringMatching(/^Disclosedemailopenai/), expect.stringMatching(/^Hiddenphoneopenai/)]);
  await see(page, "Withdrawn");
  await see(page, "Holding their data");
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, "Export")]);
  expect(JSON.parse(readFileSync(await file.path(), "utf8"))).toMatchObject({
    ref: subject,
    consents: [{ purpose: "marketing" }],
    records: [{ result: "allowed" }],
  });
  await press(page, "Erase");
  await confirm(page);
  await see(page, "Only on record");
  await go(page, "Sessions");
  await rowsOf(page, "Sessions").getByText("Erased").waitFor();
});

test("one click lets a word pass or hides it, and the draft outlasts leaving and a conflict", async () => {
  const tenant = await gateway.tenant();
  const page = await open(tenant.id);
  await page.getByLabel("Message").fill("Bluebird ships to Maria Garcia");
  await sees(page).toMatch(/Bluebird ships to \[/);
  await rowsOf(page, "Reasons").filter({ hasText: "Maria Garcia" }).getByRole("button", { name: "Let pass" }).click();
  await sees(page).toContain("Bluebird ships to Maria Garcia");
  await page.getByLabel("Message").dblclick({ position: { x: 30, y: 22 } });
  await press(page, "Hide selection");
  await sees(page).toMatch(/\[CONFIDENTIAL_\w+\] ships to Maria Garcia/);

  await go(page, "Keys");
  await go(page, "Playground");
  await page.reload();
  await press(page, "Deploy draft");
  await tenant.deploy({ description: "A colleague's" });
  await page.locator("dialog [type=submit]").click();
  await see(page, "Your draft is kept");
  await page.locator("del", { hasText: "A colleague's" }).waitFor();
  await confirm(page);
  expect((await tenant.admin("GET", "/policy")).body.policy).toMatchObject({
    allow: [{ values: ["Maria Garcia"] }],
    wordLists: [{ words: ["Bluebird"] }],
  });
});

test("a draft is read as a file is, with each problem at its line, and completes from the schema", async () => {
  const page = await open((await gateway.tenant()).id);
  await page.getByRole("radio", { name: "Draft" }).check();
  const editor = page.getByLabel("Draft policy");
  for (const [draft, problem] of [
    ['{\n"rules": [{"pattern": "\\d"}]}', /Line 2 Double each backslash/],
    ['{"rules": [],\n\n"rules": []}', /Line 3 .*written twice/],
    ['{\n"allow": ["Sophie Plus"]}', /Line 2 .*write an entry like/],
    ['{"allow": [\n{"types":\n["persn"]}]}', /Line 3 .*did you mean person/],
  ] as const) {
    await editor.fill(draft);
    await see(page, problem);
    await page.locator(".cm-lintRange-error").waitFor();
  }
  await editor.fill('{"actions": {"email": "allow",},} // A comment');
  await sees(page).toContain("maria.garcia@fastmail.com");
  await editor.fill("");
  for (const [typed, option] of [
    ['{"mod', '"mode"'],
    ['"obs', '"observe"'],
  ]) {
    await editor.pressSequentially(typed);
    await page.locator(".cm-tooltip-autocomplete").getByText(option, { exact: true }).click();
  }
  expect(await editor.innerText()).toBe('{"mode": "observe"}');
});

test("a form's mistakes are in plain words, a save cannot be half cancelled, and a rotation names the grace that it ends", async () => {
  const tenant = await gateway.tenant();
  const [{ id }] = (await tenant.admin("GET", "/keys")).body.keys;
  await tenant.admin("POST", `/keys/${id}/rotate`, { graceSeconds: 3600 });
  const page = await open(`${tenant.id}/keys`);
  await see(page, "The old one works until");
  await press(page, "Rotate");
  await see(page, "Rotating again stops it at once");
  await press(page, "Cancel");

  await press(page, "New key");
  await page.getByLabel("Name").fill(" ");
  await press(page, "Create");
  await see(page, "Name: must not be empty");
  await page.getByLabel("Name").fill("bot");
  await page.getByRole("textbox", { name: "Upstreams" }).fill("opnai");
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/keys", (route) => released.then(() => route.continue()));
  await press(page, "Create");
  await see(page, "It can no longer be cancelled");
  for (let times = 0; times < 3; times++) await page.keyboard.press("Escape");
  release();
  await see(page, "did you mean openai?");
});

test("an approval's card names its request, its key and an earlier denial", async () => {
  const tenant = await gateway.tenant({ ...DISCLOSING, budget: { session: 1, onExceed: "approve" } });
  const denied = await say(tenant, email(1), as("ada"));
  await tenant.admin("POST", `/approvals/${denied.header("approval")}/ruling`, { ruling: "deny" });
  const asked = await say(tenant, email(2), as("ada"));
  const page = await open(`${tenant.id}/approvals`);
  await see(page, "already denied 1 request");
  expect(await page.locator("article .facts").innerText()).toMatch(
    new RegExp(`Key\\s+agent\\s+Request\\s+${asked.header("request-id")}`),
  );
});
