import { homedir } from "node:os";
import { join } from "node:path";
import {
  type Agent,
  type Environment,
  goesPastWeir,
  ownProvider,
  parseSettings,
  readSettings,
  valuesOf,
} from "./setup.ts";

interface Settings {
  env: Environment;
}

const OTHER_CLOUDS = ["CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"];

export const claude: Agent = (args, env) => {
  const given = valuesOf(args, "--settings").at(-1);
  const extra = given?.trim().startsWith("{")
    ? parseSettings<Settings>(given, "--settings")
    : readSettings<Settings>(given);
  const own = readSettings<Settings>(join(env.CLAUDE_CONFIG_DIR ?? join(homedir(), ".claude"), "settings.json"));
  const variables = { ...env, ...own.env, ...extra.env };
  const cloud = OTHER_CLOUDS.find((name) => /^(?:1|true|yes|on)$/i.test(variables[name] ?? ""));
  if (cloud) throw goesPastWeir(`Claude Code has ${cloud} set`, "Unset it, and use a Claude login or key.");
  return {
    providers: { anthropic: ownProvider("anthropic", variables.ANTHROPIC_BASE_URL) },
    launch({ baseUrl, write }) {
      const pointed = { ANTHROPIC_BASE_URL: baseUrl("anthropic") };
      // A variable in a settings file would win over the environment's. Those on the command line win over both.
      const settings = write("claude.json", { ...extra, env: { ...extra.env, ...pointed } });
      const rest = args.filter((arg, index) => !/^--settings(?:=|$)/.test(arg) && args[index - 1] !== "--settings");
      return { env: pointed, args: ["--settings", settings, ...rest] };
    },
  };
};
