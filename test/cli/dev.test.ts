import OpenAI from "openai";
import { beforeAll, expect, test } from "vitest";
import { answers, chat, freePort, until, workspace } from "./weir.ts";

const { start, write, read, json } = workspace();
let dev: any;

beforeAll(async () => {
  dev = await start(`dev --port ${await freePort()}`);
});

test("the printed call shows what a provider saw and what came back, streamed or not", async () => {
  const [, url, key, body] = /^curl (\S+).*Bearer (\w+).*-d '(.*)'$/s.exec(dev.curl)!;
  const call = JSON.parse(body);
  const client = new OpenAI({ baseURL: url.replace("/chat/completions", ""), apiKey: key });
  const whole = (await client.chat.completions.create(call)).choices[0].message.content!;
  const [saw, back] = whole.split("\n");
  expect(saw).toMatch(
    /^The provider saw: Hi, I am <first_name \S{9}> <surname \S{9}>\. Email me at <email \S{9}> or call <phone \S{9}>\.$/,
  );
  expect(back).toBe(`You get back: ${call.messages[0].content}`);
  expect(await client.chat.completions.stream(call).finalContent()).toBe(whole);
  expect(dev.output.stderr).not.toContain("ERROR");
});

test("a password is shown as hidden, and the echo's own words are not taken for one", async () => {
  const { content } = await chat(`${dev.url}/echo`, dev.key, "password: Heron4417x");
  expect(content).toMatch(/^The provider saw: password: <secret>\n/);
});

test("saving the policy applies it, and a bad one is reported while the old one stays", async () => {
  const ask = async () => (await chat(`${dev.url}/echo`, dev.key, "Order O_20481234")).content;
  expect(await ask()).toContain("saw: Order O_20481234");
  write("weir.json", {
    ...JSON.parse(read("weir.json")),
    rules: [{ id: "order", type: "order_id", pattern: "O_\\d{8}" }],
  });
  await until(async () => expect(await ask()).toContain("saw: Order <order_id "));

  write("weir.json", '{\n"rules": [}');
  await until(() => expect(dev.output.stdout).toContain("weir.json:2:11"));
  expect(await ask()).toContain("saw: Order <order_id ");
});

test("other commands find it with no option, and it leaves nothing behind when killed", async () => {
  expect((await json("rules versions")).live).toBe(2);
  await dev.stop("SIGKILL");
  await until(async () => expect(await answers(dev.url)).toBe(false));
});
