import { installFromNpm } from "../../support/install.ts";
import { type Agent, asRegex, call, quoted } from "./agent.ts";

const SETTINGS = {
  security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};

const start = (prompt: string, ...more: string[]) => ["-m", "gemini-2.5-pro", "--yolo", "-p", prompt, ...more];

/** Its file tools refuse this one. */
const ENV = ".env";

const shell = (command: string) => call("run_shell_command", { command });

export const gemini: Agent = {
  name: "gemini",
  install: () => installFromNpm("gemini", "@google/gemini-cli@0.72.0"),
  upstream: "gemini",
  own: (provider, key) => ({
    env: { GEMINI_API_KEY: key, GOOGLE_GEMINI_BASE_URL: provider },
    files: { ".gemini/settings.json": SETTINGS },
  }),
  recipe(weir, key) {
    const { env, files } = gemini.own(weir, key);
    return { env: { ...env, GEMINI_CLI_CUSTOM_HEADERS: "x-weir-session: 1" }, files };
  },
  login: () => ({
    upstream: "code-assist",
    protocol: "gemini",
    token: "made-up-token",
    env: { GOOGLE_GENAI_USE_GCA: "true", GOOGLE_CLOUD_ACCESS_TOKEN: "made-up-token" },
    files: { ".gemini/settings.json": { ...SETTINGS, security: { folderTrust: SETTINGS.security.folderTrust } } },
  }),
  start,
  runs: (prompt) => [
    start(prompt("files")),
    start(prompt("resume"), "--resume", "latest"),
    start(prompt("summary"), "--resume", "latest"),
  ],
  fullAt: 900_000,
  asksForSummary: /<state_snapshot>/,
  finish: (text, task) =>
    task === "helper" ? { calls: [{ name: "complete_task", input: { result: { response: text } } }] } : { text },
  tools: () => ({
    *read(file_path) {
      if (file_path !== ENV) return yield* call("read_file", { file_path });
      return `${/Output: (.*?)\s+Process Group/s.exec(yield* shell("cat .env"))?.[1]}\n`;
    },
    *write(file_path, content) {
      yield* file_path === ENV
        ? shell(`printf %s ${quoted(content)} > .env`)
        : call("write_file", { file_path, content });
    },
    *edit(file_path, old_string, new_string) {
      if (file_path === ENV) yield* shell(`sed -i ${quoted(`s|${old_string}|${new_string}|`)} .env`);
      else yield* call("replace", { file_path, instruction: "Change it.", old_string, new_string });
    },
    search: (text) => call("grep_search", { pattern: asRegex(text) }),
    shell,
    delegate: (prompt) => call("invoke_agent", { agent_name: "generalist", prompt }),
  }),
};
