import { chmodSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { agentIn } from "../../cli/run/agents/agents.ts";
import { fakeKey } from "../support/fakes.ts";
import { answers, parrot, until, workspace } from "./weir.ts";

const { dir, launch, weir, write, read, listen, start } = workspace();
const SECRET = fakeKey();

// It waits for the file that it is given, if any, and then makes one call.
write(
  "program.mjs",
  `import { existsSync } from "node:fs";
  console.log("started");
  while (process.argv[2] && !existsSync(process.argv[2])) await new Promise((done) => setTimeout(done, 25));
  const response = await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", {
    method: "POST",
    headers: { authorization: "Bearer mine" },
    body: JSON.stringify({ messages: [{ role: "user", content: "TOKEN=${SECRET}" }] }),
  });
  console.log((await response.json()).choices[0].message.content);
  process.exitCode = 7;`,
);

describe("weir run", () => {
  it("shares one gateway between runs for as long as any lasts, and says what each kept back", async () => {
    const seen = [];
    const env = { OPENAI_BASE_URL: `${await listen(parrot(seen))}/v1` };
    const first = launch("run --state shared -- node program.mjs first-may-go", { env });
    const second = launch("run --state shared --json -- node program.mjs second-may-go", { env });
    await until(() => expect([first.output, second.output]).toMatchObject(Array(2).fill({ stdout: "started\n" })));
    const { url } = JSON.parse(read("shared/instance.json"));

    write("first-may-go", "");
    const { code, stdout, stderr } = await first.done;
    expect([code, stdout]).toEqual([7, `started\nTOKEN=${SECRET}\n`]);
    expect(stderr).toContain("Weir kept from the provider, in 1 call: secret 1.");

    write("second-may-go", "");
    const summary = JSON.parse((await second.done).stdout.trim().split("\n").at(-1)!);
    expect(summary).toMatchObject({ exitCode: 7, calls: 1, hidden: { secret: 1 } });
    expect(seen.map(({ authorization }) => authorization)).toEqual(["Bearer mine", "Bearer mine"]);
    expect(JSON.stringify(seen)).not.toContain(SECRET);
    expect(await answers(url)).toBe(false);
  });

  it("uses a gateway that is running from the folder, and leaves it running", async () => {
    const seen = [];
    write("coding.json", {
      extends: ["coding-agent"],
      upstreams: { openai: { protocol: "openai", url: await listen(parrot(seen)) } },
    });
    const gateway = await start("serve --port 0 --policy coding.json");
    expect((await weir("run -- node program.mjs")).stdout).toContain(SECRET);
    expect(seen).toHaveLength(1);

    mkdirSync(join(dir, "bin"));
    write("bin/claude", "#!/bin/sh\n");
    chmodSync(join(dir, "bin/claude"), 0o755);
    expect(await weir("run -- bin/claude")).toMatchObject({ code: 0, stderr: expect.stringMatching(/^No call went/) });
    expect(await weir("run -- bin/codex")).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/no command bin\/codex/),
    });
    expect(await answers(gateway.url)).toBe(true);
    await gateway.stop();
  });
});

describe("an agent's setup", () => {
  const nowhere = join(dir, "nowhere");
  const HOMES = {
    CODEX_HOME: nowhere,
    CLAUDE_CONFIG_DIR: nowhere,
    GEMINI_CLI_HOME: nowhere,
    XDG_CONFIG_HOME: nowhere,
    XDG_DATA_HOME: nowhere,
  };

  function setUp(line: string, env = {}) {
    const command = line.split(" ");
    const { agent, argsAt } = agentIn(command);
    const setup = agent(command.slice(argsAt), { ...HOMES, ...env });
    const launched = setup.launch({
      baseUrl: (name) => `WEIR/${name}`,
      write: (_, content) => JSON.stringify(content),
    });
    return { ...setup, ...launched, line: launched.args.join(" ") };
  }

  it("is found behind a launcher, but not in another program's arguments", () => {
    expect(agentIn(["npx", "-y", "@openai/codex@latest", "exec"])).toMatchObject({ isKnown: true, argsAt: 3 });
    expect(agentIn(["grep", "claude"]).isKnown).toBe(false);
  });

  it("keeps the provider that the user chose, so that a key goes only where it went before", () => {
    const mine = { protocol: "openai", url: "https://llm.example", version: "/v1" };
    const codex = setUp(
      'codex exec -c model_provider=mine -c model_providers.mine.base_url="https://llm.example/v1" hi',
    );
    expect(codex.providers.openai).toEqual(mine);
    expect(codex.line).toMatch(
      /llm.example\/v1" -c model_provider="mine" -c model_providers.mine.base_url="WEIR\/openai" .* hi$/,
    );
    expect(setUp("aider --model gpt-4o --openai-api-base https://llm.example/v1").providers.openai).toEqual(mine);
  });

  it("keeps Claude Code's other settings", () => {
    const { args } = setUp('claude --settings {"model":"x","env":{"A":"1"}} -p hi');
    expect(args).toEqual([
      "--settings",
      '{"model":"x","env":{"A":"1","ANTHROPIC_BASE_URL":"WEIR/anthropic"}}',
      "-p",
      "hi",
    ]);
  });

  it("reads settings that were saved with a byte order mark", () => {
    write("marked.json", '\ufeff{"env":{"ANTHROPIC_BASE_URL":"https://llm.example"}}');
    write("marked.env", "\ufeffAIDER_MODEL=groq/llama3\r\n");
    expect(setUp(`claude --settings ${join(dir, "marked.json")}`).providers.anthropic?.url).toBe("https://llm.example");
    expect(() => setUp(`aider --env-file ${join(dir, "marked.env")}`)).toThrow(/would not go through Weir/);
  });

  it("turns off the providers of opencode's that would go past Weir", () => {
    const provider = { openai: { npm: "unknown", options: { baseURL: "https://llm.example" } } };
    const { env } = setUp("opencode", { OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider }) });
    expect(JSON.parse(env!.OPENCODE_CONFIG_CONTENT!).enabled_providers).toEqual([
      "anthropic",
      "google",
      "openrouter",
      "deepseek",
    ]);
  });

  it.each([
    ["claude", { CLAUDE_CODE_USE_BEDROCK: "1" }],
    ["codex --oss", {}],
    ["codex -c model_provider=ollama", {}],
    ["aider --model groq/llama3", {}],
  ])("refuses %s where it would go past Weir", (line, env) => {
    expect(() => setUp(line, env)).toThrow(/would not go through Weir/);
  });
});
