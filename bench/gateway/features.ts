import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { fakeKey } from "../../test/support/fakes.ts";
import { ms, race, report } from "../figures.ts";
import { post } from "./client.ts";
import { answerChat, type Rig, type WeirCall } from "./rig.ts";
import { answerAtOnce, eventsSaying } from "./streams.ts";
import { CANARY, chatBody, KB } from "./texts.ts";

type Contender = (round: number) => Promise<number>;

const WEIR = fileURLToPath(new URL("../../dist/weir.js", import.meta.url));

/** Reports each contender against the first. */
async function against(rounds: number, contenders: Record<string, Contender>): Promise<void> {
  const [[base, baseTime], ...others] = Object.entries(await race(rounds, contenders));
  for (const [name, time] of others) report(name, time / baseTime, "x", `${ms(time)}; ${base} ${ms(baseTime)}`);
}

async function budgets(rig: Rig): Promise<void> {
  const priced = { actions: { phone: "allow" }, budget: { session: 1_000_000 } };
  const call = async (policy: object, more: WeirCall = {}): Promise<Contender> => {
    const tenant = await rig.gateway.tenant(policy);
    return async (round) => {
      const body = chatBody([`Call +1 415 555 ${`${round}`.padStart(4, "0")}`, ...rig.texts.take(2 * KB)]);
      return (await rig.viaWeir(body, { tenant, session: `${Math.floor(round / 50)}`, ...more })).ms;
    };
  };
  await against(250, {
    "nothing charged": await call({}),
    "A call that is charged": await call(priced),
    "A call that is degraded": await call({ ...priced, budget: { session: 0 } }),
    "A dry run": await call(priced, { headers: { "x-weir-dry-run": "true" }, expected: '"cost":' }),
    "A call charged to a subject's budget": await call(
      { ...priced, budget: { ...priced.budget, subject: { limit: 1_000_000 } } },
      { headers: { "x-weir-subject": "ada" } },
    ),
  });
}

async function strategies(rig: Rig): Promise<void> {
  const key = fakeKey();
  const prose = "The harbour opens at nine, and the ferry leaves when it is full. ".repeat(30);
  const [leaking, clean] = [`${prose}Use ${key} to push.`, prose].map((text) => answerAtOnce(eventsSaying(text)));
  rig.answer = (...call) => (call[2].includes("Privacy gateway") ? clean : leaking)(...call);
  const call = async (replies: object, expected?: string): Promise<Contender> => {
    const tenant = await rig.gateway.tenant({ replies });
    return async () => {
      const reply = await rig.viaWeir(chatBody([CANARY], true), { tenant, expected });
      assert.ok(!reply.text().includes(key.slice(-4)), "The secret reached the client");
      return reply.ms;
    };
  };
  await against(100, {
    "replace, in a stream of 500 events": await call({}),
    "truncate the sentence": await call({ types: { secret: "truncate" } }),
    "truncate the reply": await call({ types: { secret: "truncate" }, truncate: "reply" }, "content_filter"),
    "regenerate once": await call({ types: { secret: "regenerate" } }),
    "review, with nothing doubtful": await call({ types: { secret: "review" } }),
  });
  rig.answer = answerChat;
}

async function interfaces(rig: Rig): Promise<void> {
  const { url, runtime } = rig.gateway;
  for (const [size, rounds] of [
    [2, 200],
    [100, 30],
  ]) {
    const text = (): string => rig.texts.take(size * KB).join("\n");
    const own = { expected: "[EMAIL_", path: "/_weir/v1/filter" };
    await against(rounds, {
      "a chat call": async () => (await rig.viaWeir(chatBody([text()]))).ms,
      [`The filter endpoint, ${size} KB`]: async () =>
        (await rig.viaWeir(JSON.stringify({ sink: "log", value: text() }), own)).ms,
      [`The admin API's playground, ${size} KB`]: async () => {
        const headers = { authorization: `Bearer ${runtime.adminToken}` };
        const reply = await post({
          url: `${url}/_weir/admin/tenants/${rig.tenant.id}/playground`,
          headers,
          body: JSON.stringify({ text: text() }),
        });
        assert.match(JSON.parse(reply.text()).sent, /\[EMAIL_\w{8}\]$/);
        return reply.ms;
      },
    });
  }
}

async function command(rig: Rig): Promise<void> {
  const run =
    (args: string[], input: string, expected: RegExp): Contender =>
    async () => {
      const started = performance.now();
      assert.match(spawnSync(process.execPath, args, { input, encoding: "utf8", maxBuffer: 2 ** 28 }).stdout, expected);
      return performance.now() - started;
    };
  const rows = (chars: number): string =>
    rig.texts
      .take(chars)
      .map((text) => `${JSON.stringify({ text })}\n`)
      .join("");
  await against(3, {
    "starting Node": run(["-p", "1"], "", /1/),
    "weir --help": run([WEIR, "--help"], "", /scan/),
    "weir scan --jsonl, 2 KB": run([WEIR, "scan", "--jsonl"], rows(2 * KB), /"email"[^\n]*\n$/),
    "weir scan --jsonl, 10 MB": run([WEIR, "scan", "--jsonl"], rows(10_000 * KB), /"email"[^\n]*\n$/),
  });
}

export async function features(rig: Rig): Promise<void> {
  for (const measure of [budgets, strategies, interfaces, command]) await measure(rig);
}
