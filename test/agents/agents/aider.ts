import { installFromPypi } from "../../support/install.ts";
import { FILES } from "../repository.ts";
import { type Agent, asRegex, type Steps } from "./agent.ts";

const OPTIONS = "--model gpt-4o --yes-always --no-check-update --no-analytics --no-show-release-notes --no-gitignore";
const PLAIN = "--no-pretty --no-auto-lint --no-detect-urls --map-tokens 0 --no-attribute-co-authored-by";

const start = (prompt: string, ...more: string[]) => [...`${OPTIONS} ${PLAIN}`.split(" "), "-m", prompt, ...more];

/** It has no tools. Files come with the prompt, and edits go in the reply's text. */
let blocks: string[] = [];

// biome-ignore lint/correctness/useYield: it takes no turn
function* atOnce<Result>(result: Result): Steps<Result> {
  return result;
}

const withEnd = (text: string) => text.replace(/([^\n])$/, "$1\n");

function edit(path: string, before: string, after: string): Steps {
  blocks.push(`${path}\n\`\`\`\n<<<<<<< SEARCH\n${withEnd(before)}=======\n${withEnd(after)}>>>>>>> REPLACE\n\`\`\`\n`);
  return atOnce(undefined);
}

export const aider: Agent = {
  name: "aider",
  install: () => installFromPypi("aider", ["aider-chat==0.86.2"]),
  upstream: "openai",
  own: (provider, key) => ({
    env: { OPENAI_API_KEY: key, OPENAI_API_BASE: `${provider}/v1`, LITELLM_LOCAL_MODEL_COST_MAP: "True" },
  }),
  recipe: (weir, key) => ({
    ...aider.own(weir, key),
    files: {
      ".aider.model.settings.yml":
        "- name: aider/extra_params\n  extra_params: { extra_headers: { x-weir-session: shop } }\n",
    },
  }),
  start: (prompt) => start(prompt, ".env"),
  runs: (prompt) => [
    start(prompt("files"), ...Object.keys(FILES)),
    start(prompt("resume"), "--restore-chat-history", "--max-chat-history-tokens", "100000"),
    start(prompt("summary"), "--restore-chat-history", "--max-chat-history-tokens", "200"),
  ],
  asksForSummary: /\*Briefly\* summarize/,
  tools(_, { prompts }) {
    blocks = [];
    const shown = (path: string) =>
      new RegExp(`^${asRegex(path)}\\n\`\`\`\\n(.*?)^\`\`\`$`, "ms").exec(prompts.join("\n"))?.[1] ?? "";
    return { read: (path) => atOnce(shown(path)), write: (path, content) => edit(path, shown(path), content), edit };
  },
  finish: (text) => ({ text: [...blocks, text].join("\n") }),
};
