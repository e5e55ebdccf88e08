import { seal } from "../../support/any-model.ts";
import { installFromNpm } from "../../support/install.ts";
import { type Agent, quoted, type Steps } from "./agent.ts";

const FULL_AT = 150_000;

const SETTINGS = `
model_auto_compact_token_limit = ${FULL_AT - 1}
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
features.apps = false
features.plugins = false
analytics.enabled = false
feedback.enabled = false
`;

const config = (baseUrl: string, variable: string) => `${SETTINGS}
model_provider = "mine"

[model_providers.mine]
name = "Mine"
base_url = "${baseUrl}/v1"
env_key = "${variable}"
`;

/** Its default model has one tool, which runs JavaScript. */
function* exec(input: string): Steps<string> {
  const seen = yield { item: { type: "custom_tool_call", id: "ctc_1", call_id: "call_1", name: "exec", input } };
  return (seen.results.at(-1) as string).replace(/^.*?Output:\n/s, "");
}

function* collaborate(name: string, input: object): Steps<string> {
  const item = { type: "function_call", id: "fc_1", call_id: "call_1", namespace: "collaboration", name };
  const { prompts, results } = yield { item: { ...item, arguments: JSON.stringify(input) } };
  return `${prompts.at(-1)}\n${results.at(-1)}`;
}

const shell = (cmd: string) =>
  exec(`text((await tools.exec_command(${JSON.stringify({ cmd, login: false })})).output)`);

const marked = (mark: string, text: string) =>
  text
    .replace(/\r?\n$/, "")
    .split("\n")
    .map((line) => mark + line);

function* patch(...lines: string[]): Steps {
  yield* exec(`await tools.apply_patch(${JSON.stringify(["*** Begin Patch", ...lines, "*** End Patch"].join("\n"))})`);
}

export const codex: Agent = {
  name: "codex",
  install: () => installFromNpm("codex", "@openai/codex@0.177.4"),
  upstream: "openai",
  own: (provider, key) => ({ env: { MY_KEY: key }, files: { ".codex/config.toml": config(provider, "MY_KEY") } }),
  login() {
    const claims = {
      exp: 4e9,
      "https://api.openai.com/auth": { chatgpt_plan_type: "plus", chatgpt_account_id: "shop" },
    };
    const token = [{ alg: "none" }, claims, "none"]
      .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
      .join(".");
    const tokens = { id_token: token, access_token: token, refresh_token: "made-up", account_id: "shop" };
    const auth = { auth_mode: "chatgpt", tokens, last_refresh: new Date().toISOString() };
    const files = { ".codex/config.toml": SETTINGS, ".codex/auth.json": auth };
    return { upstream: "chatgpt", protocol: "openai", token, files };
  },
  start: (prompt) => ["exec", prompt],
  runs: (prompt) => [
    ["exec", "--add-dir", ".git", prompt("files")],
    ["exec", "resume", "--last", prompt("resume")],
    ["exec", "fork", "LAST_THREAD", prompt("fork")],
    ["exec", "resume", "--last", prompt("summary")],
  ],
  fullAt: FULL_AT,
  asksForSummary: /CONTEXT CHECKPOINT COMPACTION/,
  tools: () => ({
    // A model may print the whole result, and then reads the file as a JSON string.
    *read(path) {
      const cmd = `cat ${quoted(path)}`;
      return JSON.parse(yield* exec(`text(await tools.exec_command(${JSON.stringify({ cmd, login: false })}))`)).output;
    },
    write: (path, content) => patch(`*** Add File: ${path}`, ...marked("+", content)),
    edit: (path, before, after) =>
      patch(`*** Update File: ${path}`, "@@", ...marked("-", before), ...marked("+", after)),
    search: (text) => shell(`rg -lF --sort path ${quoted(text)}`),
    shell,
    *delegate(message) {
      yield* collaborate("spawn_agent", { task_name: "helper", message: seal(message), fork_turns: "none" });
      return yield* collaborate("wait_agent", { timeout_ms: 120_000 });
    },
  }),
};
