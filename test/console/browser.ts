import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

const executablePath =
  process.env.WEIR_CHROMIUM ||
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)))
    .find(existsSync);

const MISSING = "Chromium is not on PATH. Install it, or name a browser in WEIR_CHROMIUM.";

/** Gives a way to open the console. A script error, a CSP violation or a request to another origin fails the test. */
export function useConsole(
  gateway: { url: string; runtime: { adminToken: string } },
  otherOrigins: string[] = [],
): (place: string, token?: string | null) => Promise<Page> {
  let browser: Browser | undefined;
  let faults: string[] = [];
  beforeAll(async () => {
    if (executablePath) browser = await chromium.launch({ executablePath, args: OFFLINE });
    else if (process.env.CI) throw new Error(MISSING);
    else console.warn(`Skipping the console's browser tests. ${MISSING}`);
  });
  afterAll(() => browser?.close());
  beforeEach(({ skip }) => {
    skip(!browser, MISSING);
    faults = [];
  });
  afterEach(async () => {
    await Promise.all(browser?.contexts().map((context) => context.close()) ?? []);
    expect(faults).toEqual([]);
  });
  return async (place, token = gateway.runtime.adminToken) => {
    const page = await browser!.newPage();
    page.setDefaultTimeout(20_000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "request",
      (request) => [gateway.url, ...otherOrigins].includes(new URL(request.url()).origin) || faults.push(request.url()),
    );
    page.on("console", (message) => {
      if (message.type() === "error" && !message.text().startsWith("Failed to load")) faults.push(message.text());
    });
    await page.goto(`${gateway.url}/_weir/console#/${place}`);
    if (token !== null) await signIn(page, token);
    return page;
  };
}

export async function signIn(page: Page, token: string) {
  await page.getByLabel("Admin token or key").fill(token);
  await page.keyboard.press("Enter");
}

export const see = (page: Page, text: string | RegExp) =>
  page.getByText(text).filter({ visible: true }).first().waitFor();

export const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).first().click();

export const go = (page: Page, name: string) => page.getByRole("navigation").getByRole("link", { name }).click();

/** Submits the open dialog, and waits for it to go. */
export async function confirm(page: Page) {
  const submit = page.locator("dialog [type=submit]");
  await submit.click();
  await submit.waitFor({ state: "detached" });
}
