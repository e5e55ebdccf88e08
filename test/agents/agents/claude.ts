import { join } from "node:path";
import { randomText } from "../../support/fakes.ts";
import { installFromNpm } from "../../support/install.ts";
import { type Agent, asRegex, call, unnumbered } from "./agent.ts";

const SESSION = "5b0c1f0e-7a55-4c57-9d0a-3f6f1c2e8a41";
const QUIET = { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", DISABLE_AUTOUPDATER: "1" };

const start = (prompt: string, ...more: string[]) => [
  ...["-p", prompt, ...more, "--permission-mode", "default"],
  ...["--allowedTools", "Read,Edit,Write,Bash,Grep,Agent"],
];

export const claude: Agent = {
  name: "claude",
  install: () => installFromNpm("claude", "@anthropic-ai/claude-code@2.1.358"),
  upstream: "anthropic",
  own: (provider, key) => ({
    env: { ...QUIET, ANTHROPIC_API_KEY: key },
    files: { ".claude/settings.json": { env: { ANTHROPIC_BASE_URL: provider } } },
  }),
  recipe: (weir, key) => ({ env: { ...QUIET, ANTHROPIC_BASE_URL: weir, ANTHROPIC_AUTH_TOKEN: key } }),
  login() {
    const token = `sk-ant-oat01-${randomText(40)}`;
    return { upstream: "anthropic", protocol: "anthropic", token, env: { ...QUIET, CLAUDE_CODE_OAUTH_TOKEN: token } };
  },
  start,
  runs: (prompt) => [
    start(prompt("files"), "--session-id", SESSION),
    start(prompt("resume"), "--resume", SESSION),
    start(prompt("fork"), "--resume", SESSION, "--fork-session"),
    start("/compact", "--resume", SESSION),
    start(prompt("summary"), "--resume", SESSION, "--fork-session"),
  ],
  asksForSummary: /create a detailed summary/,
  tools: (repository) => ({
    *read(path) {
      return unnumbered(yield* call("Read", { file_path: join(repository, path) }), /^ *\d+[\t→]/);
    },
    *write(path, content) {
      yield* call("Write", { file_path: join(repository, path), content });
    },
    *edit(path, old_string, new_string) {
      yield* call("Edit", { file_path: join(repository, path), old_string, new_string });
    },
    search: (text) => call("Grep", { pattern: asRegex(text) }),
    shell: (command) => call("Bash", { command }),
    delegate: (prompt) =>
      call("Agent", { description: "Help", prompt, subagent_type: "general-purpose", run_in_background: false }),
  }),
};
