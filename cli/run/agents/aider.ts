import { homedir } from "node:os";
import { join } from "node:path";
import { parseEnv } from "node:util";
import {
  type Agent,
  type Environment,
  goesPastWeir,
  ownProvider,
  readIfThere,
  valuesOf,
  withOptions,
} from "./setup.ts";

/** How aider's names for models start when they lead to an upstream. A name without a slash is OpenAI's or Anthropic's. */
const ROUTED_MODEL = /^(?:(?:openai|anthropic|gemini|openrouter|deepseek)\/|(?!grok)[^/]*$)/;

export const aider: Agent = (args, shell) => {
  const inBoth = (name: string): string => [homedir(), "."].map((folder) => readIfThere(join(folder, name))).join("\n");
  // aider lets .env files win over the environment.
  const assigned = [inBoth(".env"), readIfThere(valuesOf(args, "--env-file").at(-1)), ...valuesOf(args, "--set-env")];
  const env: Environment = { ...shell, ...parseEnv(assigned.join("\n")) };
  const config = inBoth(".aider.conf.yml");
  const option = (name: string): string | undefined =>
    valuesOf(args, `--${name}`).at(-1) ??
    env[`AIDER_${name.toUpperCase().replaceAll("-", "_")}`] ??
    [...config.matchAll(new RegExp(`^${name}:[ \\t]*["']?([^\\s"']+)`, "gm"))].at(-1)?.[1];

  const stray = ["model", "weak-model", "editor-model"].map(option).find((model) => model && !ROUTED_MODEL.test(model));
  if (stray) {
    const remedy =
      "Choose a model of OpenAI, Anthropic, Gemini, OpenRouter or DeepSeek, or one behind OPENAI_API_BASE.";
    throw goesPastWeir(`aider's model ${stray} has a provider that weir run does not know`, remedy);
  }
  const hasOwnGemini = Boolean(env.GEMINI_API_BASE);
  return {
    providers: {
      openai: ownProvider("openai", option("openai-api-base") ?? env.OPENAI_BASE_URL ?? env.OPENAI_API_BASE),
      anthropic: ownProvider("anthropic", env.ANTHROPIC_API_BASE ?? env.ANTHROPIC_BASE_URL),
      gemini: ownProvider("gemini", env.GEMINI_API_BASE),
      openrouter: ownProvider("openai", env.OPENROUTER_API_BASE),
      deepseek: ownProvider("openai", env.DEEPSEEK_API_BASE),
    },
    needsSession: true,
    launch({ baseUrl }) {
      const variables = {
        OPENAI_BASE_URL: baseUrl("openai"),
        ANTHROPIC_API_BASE: baseUrl("anthropic"),
        GEMINI_API_BASE: baseUrl("gemini") + (hasOwnGemini ? "" : "/v1beta"),
        OPENROUTER_API_BASE: baseUrl("openrouter"),
        DEEPSEEK_API_BASE: baseUrl("deepseek"),
      };
      const options = Object.entries(variables).flatMap(([name, value]) => ["--set-env", `${name}=${value}`]);
      return {
        env: { ...variables, OPENAI_API_BASE: baseUrl("openai") },
        args: withOptions(args, [...options, "--openai-api-base", baseUrl("openai")]),
      };
    },
  };
};
