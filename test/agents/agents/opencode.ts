import { join } from "node:path";
import { installFromNpm } from "../../support/install.ts";
import { type Agent, asRegex, call, unnumbered } from "./agent.ts";

const CONTEXT = 200_000;

const config = (baseURL: string, apiKey: string) => ({
  // Or it would add this itself.
  $schema: "https://opencode.ai/config.json",
  model: "mine/coder",
  share: "disabled",
  permission: "allow",
  provider: {
    mine: {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL, apiKey },
      models: { coder: { limit: { context: CONTEXT, output: 8000 } } },
    },
  },
});

export const opencode: Agent = {
  name: "opencode",
  install: () => installFromNpm("opencode", "opencode-ai@1.19.5"),
  upstream: "openai",
  own: (provider, key) => ({
    env: { OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_AUTOUPDATE: "1", OPENCODE_DISABLE_LSP_DOWNLOAD: "1" },
    files: { ".config/opencode/opencode.json": config(`${provider}/v1`, key) },
  }),
  start: (prompt) => ["run", prompt],
  runs: (prompt) => [
    ["run", prompt("files")],
    ["run", "--continue", prompt("resume")],
    ["run", "--continue", "--fork", prompt("fork")],
    ["run", "--continue", "--fork", prompt("summary")],
  ],
  fullAt: CONTEXT,
  asksForSummary: /summariz(?:e|ation|ing).{0,40}(?:conversation|coding session|agent)/is,
  tools: (repository) => ({
    *read(path) {
      return unnumbered(yield* call("read", { filePath: join(repository, path) }), /^\d+: /);
    },
    *write(path, content) {
      yield* call("write", { filePath: join(repository, path), content });
    },
    *edit(path, oldString, newString) {
      yield* call("edit", { filePath: join(repository, path), oldString, newString });
    },
    search: (text) => call("grep", { pattern: asRegex(text) }),
    shell: (command) => call("bash", { command }),
    delegate: (prompt) => call("task", { description: "Help", prompt, subagent_type: "general" }),
  }),
};
