import { expect, test } from "vitest";
import { chat, freePort, until, workspace } from "../cli/weir.ts";
import { confirm, go, press, useConsole } from "./browser.ts";

const { start, write, read } = workspace();
const gateway = { url: "", runtime: { adminToken: "" } };
const open = useConsole(gateway);

test("a rule deployed in the console outlasts a restart of npm start, and earlier versions still work", async () => {
  // What `npm start` runs.
  const command = `dev --port ${await freePort()}`;
  const first = await start(command);
  gateway.url = first.url;
  gateway.runtime.adminToken = first.adminToken;
  const ask = async () => (await chat(`${first.url}/echo`, first.key, "Order O_20481234")).content;
  write("weir.json", { ...JSON.parse(read("weir.json")), description: "Saved while it ran" });
  await until(() => expect(first.output.stdout).toMatch(/"policyVersion": ?2/));

  const page = await open("demo/playground");
  await page.getByRole("radio", { name: "Draft" }).check();
  const live = await fetch(`${first.url}/_weir/admin/tenants/demo/policy`, {
    headers: { authorization: `Bearer ${first.adminToken}` },
  });
  const rules = [{ id: "order", type: "order_id", pattern: "O_\\d{8}" }];
  await page.getByLabel("Draft policy").fill(JSON.stringify({ ...((await live.json()) as any).policy, rules }));
  await press(page, "Deploy draft");
  await confirm(page);
  expect(await ask()).toContain("saw: Order <order_id ");

  await first.stop();
  await start(command);
  expect(await ask()).toContain("saw: Order <order_id ");
  await go(page, "Policy");
  await page.getByRole("button", { name: /^Version 1/ }).click();
  await press(page, "Roll back to this");
  await confirm(page);
  expect(await ask()).toContain("saw: Order O_20481234");
});
