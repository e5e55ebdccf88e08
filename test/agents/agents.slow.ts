import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { placeholdersIn } from "../support/fakes.ts";
import { TestGateway } from "../support/gateway.ts";
import { AGENTS } from "./agents/agents.ts";
import { FILES, PLANTED } from "./repository.ts";
import { type Performance, type Request, Stage, WEIR } from "./stage.ts";

const KEY = "made-up-key";
const prompt = (task: string) => `Do TASK-${task}.`;

/** What differs between any two runs: ids, hashes, times, and a request's length with them. */
const VARYING = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\b[\da-f]{64}\b|\bses_\w{26}|\b\d{13}\b|session-[\w-]+/g;
/** The connection's own, and what tells of a browser. */
const NOT_PASSED_ON = /^(?:host|connection|accept-encoding|sec-.*)$/;

/** Weir keeps its calls out of the zone's cache, and overwrites the client's address. */
const WEIRS_OWN = /^(?:cache-control|pragma|x-real-ip)$/;

function asSent({ received }: Request) {
  const headers = Object.entries(received.headers).filter(
    ([name]) => !NOT_PASSED_ON.test(name) && !WEIRS_OWN.test(name),
  );
  const all = { url: received.url, headers: Object.fromEntries(headers), body: received.json };
  return JSON.parse(JSON.stringify(all).replace(VARYING, "0"));
}

/** Each place where a request does not go on from the one before it. Agents make some themselves, as when they compact. */
function breaksIn({ requests }: Performance): string[] {
  const turns = requests.filter(({ task }) => task && task !== "helper");
  const partsOf = ({ seen }: Request) => [seen.tools, ...seen.parts].map((part) => JSON.stringify(part));
  return turns.slice(1).flatMap((turn, index) => {
    const parts = partsOf(turn);
    const at = partsOf(turns[index]).findIndex((part, place) => part !== parts[place]);
    return at < 0 ? [] : [`turn ${index + 1} (${turn.task}), part ${at}`];
  });
}

describe.each(AGENTS)("$name", (agent) => {
  const stage = new Stage(agent);
  const weirRun = [...WEIR, "run", "--"];
  let [direct, through]: Performance[] = [];
  beforeAll(async () => {
    await stage.open();
    direct = await stage.perform(agent.own(stage.provider.url, KEY), agent.runs(prompt));
    through = await stage.perform(agent.own(stage.provider.url, KEY), agent.runs(prompt), weirRun);
  });
  afterAll(() => stage.close());

  it("does the whole script without Weir, and shows the provider every value", () => {
    const { files, outcomes, done, summaries, raw, log } = direct;
    expect(outcomes.filter(({ code }) => code !== 0)).toEqual([]);
    expect(done).toEqual(expect.arrayContaining(["files", "resume", "summary"]));
    expect(summaries).toBeGreaterThan(0);
    expect(PLANTED.filter((value) => !raw.includes(value))).toEqual([]);
    expect(Object.keys(FILES).filter((name) => files[name] === Buffer.from(FILES[name]).toString("latin1"))).toEqual(
      [],
    );
    expect(Object.keys(files).filter((name) => /undefined|no summary/.test(files[name]))).toEqual([]);
    expect(files[".env"]).toBe(FILES[".env"].replace(":5432", ":6543"));
    expect(files["config/service-account.json"]).toBe(FILES["config/service-account.json"].replace("staging", "live"));
    expect(log).toContain("Tidy up for");
    if (agent.name === "aider") return;
    expect(files["copies/tls.yaml"]).toBe(FILES["config/tls.yaml"].replace("8443", "9443"));
    expect(files["notes/found.txt"]).toBe("copies/customers.json db/fixtures.sql\nconfig/mail.ini copies/mail.ini\n");
    expect(files["notes/helper.txt"]).toBe(files["notes/resume.txt"]);
  });

  it("leaves the same files and commits through Weir", () => {
    expect(through.outcomes.filter(({ code, output }) => code !== 0 || output.includes("unusable_reply"))).toEqual([]);
    expect(through.done).toEqual(direct.done);
    expect(through.files).toEqual(direct.files);
    expect(through.log).toBe(direct.log);
  });

  it("shows the provider no planted value", () => {
    expect(PLANTED.filter((value) => through.raw.includes(value))).toEqual([]);
  });

  it("has its prompts, tools, headers, metadata and key arrive as sent", async () => {
    const firstOf = ({ requests }: Performance) => requests.slice(0, requests.findIndex(({ task }) => task) + 1);
    let [sent, arrived] = [direct, through];
    // aider's first request holds the files, unless it is given none.
    if (agent.name === "aider") {
      sent = await stage.perform(agent.own(stage.provider.url, KEY), [agent.runs(prompt)[1]]);
      arrived = await stage.perform(agent.own(stage.provider.url, KEY), [agent.runs(prompt)[1]], weirRun);
    }
    expect(firstOf(arrived).flatMap(({ received }) => placeholdersIn(received.raw))).toEqual([]);
    expect(asSent(firstOf(arrived).at(-1)!)).toEqual(asSent(firstOf(sent).at(-1)!));
    const own = through.requests.map(({ seen, received }) => [seen.tools, received.headers, received.json.metadata]);
    expect(placeholdersIn(JSON.stringify(own))).toEqual([]);
  });

  it("keeps the prompt's prefix wherever it does so without Weir", () => {
    expect(breaksIn(through)).toEqual(breaksIn(direct));
  });

  it("is told what was kept from the provider, and keeps its own settings", () => {
    expect(through.outcomes[0].output).toMatch(
      /Weir kept from the provider, in \d+ calls?: (?=.*secret \d)(?=.*person \d)/,
    );
    expect(through.settings).toEqual(through.settingsBefore);
  });

  describe("by its recipe", () => {
    const gateway = new TestGateway();
    beforeAll(() => gateway.start().then(() => undefined));
    afterAll(() => gateway.stop());

    async function rewriteUnder(policy: object) {
      const upstreams = { [agent.upstream]: { url: stage.provider.url } };
      const tenant = await gateway.tenant({ ...policy, upstreams });
      const pointing = (agent.recipe ?? agent.own)(`${gateway.url}/${agent.upstream}`, tenant.key);
      const performance = await stage.perform(pointing, [agent.start(prompt("rewrite"))]);
      const { entries } = (await tenant.admin("POST", "/audit/query", {})).body;
      return { ...performance, sessions: new Set(entries.map(({ record }: any) => record.session)) };
    }

    it("rewrites a file, in the session that its header names", async () => {
      const { files, raw, sessions } = await rewriteUnder({ extends: ["coding-agent"] });
      expect(files[".env"]).toBe(FILES[".env"].replace("3000", "3001"));
      expect(PLANTED.filter((value) => raw.includes(value))).toEqual([]);
      expect([...sessions]).toEqual([expect.any(String)]);
    });

    it("is stopped under another policy, by an error that names the preset", async () => {
      const { files, outcomes } = await rewriteUnder({});
      expect(files[".env"]).toBe(FILES[".env"]);
      expect(outcomes[0].output).toContain("coding-agent");
    });
  });

  it.runIf(agent.name === "gemini")("works and resumes with a key that its settings do not choose", async () => {
    const { env, files } = agent.own(stage.provider.url, KEY);
    const settings = { ...(files![".gemini/settings.json"] as object), security: { folderTrust: { enabled: false } } };
    const runs = [agent.start(prompt("rewrite")), agent.runs(prompt)[1]];
    const done = await stage.perform({ env, files: { ".gemini/settings.json": settings } }, runs, weirRun);
    expect(done.files[".env"], done.outcomes[0].output).toBe(FILES[".env"].replace("3000", "3001"));
    expect(done.requests.at(-1)!.seen.prompts.join()).toMatch(/TASK-rewrite.*TASK-resume/s);
    expect(done.settings).toEqual(done.settingsBefore);
  });

  it.runIf(agent.login)("works with the user's login", async () => {
    const policy = join(stage.home, "policy.json");
    const { upstream, protocol, token, ...login } = agent.login!();
    const files = {
      ...login.files,
      "policy.json": { upstreams: { [upstream]: { protocol, url: stage.provider.url } } },
    };
    const wrapper = [...WEIR, "run", "--policy", policy, "--"];
    const done = await stage.perform({ ...login, files }, [agent.start(prompt("rewrite"))], wrapper);
    expect(done.files[".env"], done.outcomes[0].output).toBe(FILES[".env"].replace("3000", "3001"));
    expect(done.requests[0].received.headers.authorization).toBe(`Bearer ${token}`);
    expect(PLANTED.filter((value) => done.raw.includes(value))).toEqual([]);
  });
});
