import { basename } from "node:path";
import { aider } from "./aider.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";
import { type Agent, ownProvider } from "./setup.ts";

const AGENTS: Record<string, Agent> = { claude, codex, gemini, opencode, aider };

/** A program or a package, like `claude`, `/usr/bin/codex` or `@google/gemini-cli@latest`. */
const AGENT_NAME = /^(claude|codex|gemini|opencode|aider)(?:-(?:code|cli|ai|chat))?(?:@.+|\.\w+)?$/;
/** Programs that start the one that they are given. */
const LAUNCHER = /^(?:npx|npm|pnpm|pnpx|yarn|bunx|bun|node|uvx|uv|pipx|python[\d.]*|env|nice|time|timeout)$/;

/** Any other program gets the variables that the providers' SDKs read. */
const sdks: Agent = (args, env) => ({
  providers: {
    openai: ownProvider("openai", env.OPENAI_BASE_URL ?? env.OPENAI_API_BASE),
    anthropic: ownProvider("anthropic", env.ANTHROPIC_BASE_URL),
    gemini: ownProvider("gemini", env.GOOGLE_GEMINI_BASE_URL),
  },
  needsSession: true,
  launch: ({ baseUrl }) => ({
    args,
    env: {
      OPENAI_BASE_URL: baseUrl("openai"),
      OPENAI_API_BASE: baseUrl("openai"),
      ANTHROPIC_BASE_URL: baseUrl("anthropic"),
      GOOGLE_GEMINI_BASE_URL: baseUrl("gemini"),
    },
  }),
});

/** Finds the agent in a command line, and where its own arguments start. */
export function agentIn(command: string[]): { agent: Agent; argsAt: number; isKnown: boolean } {
  const words = LAUNCHER.test(basename(command[0])) ? command : command.slice(0, 1);
  for (const [index, word] of words.entries()) {
    const name = AGENT_NAME.exec(basename(word))?.[1];
    if (name) return { agent: AGENTS[name], argsAt: index + 1, isKnown: true };
  }
  return { agent: sdks, argsAt: 1, isKnown: false };
}
