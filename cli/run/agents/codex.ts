import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parse, TomlError } from "smol-toml";
import { Failure } from "../../failure.ts";
import { type Agent, goesPastWeir, ownProvider, readIfThere, valuesOf } from "./setup.ts";

const CONFIG_OPTION = /^(?:-c|--config)(?:=|$)/;

function readConfig(path: string): object {
  try {
    return parse(readIfThere(path));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new Failure(
      "usage",
      `${path}:${error.line} is not valid TOML, so Weir cannot tell which provider it names.`,
    ).because(error);
  }
}

/** Looks a dotted name up as Codex does: on the command line, in the profile, then in the rest of its config. */
function settingsOf(args: string[], home: string): (name: string) => string | undefined {
  const within = (table: unknown, name: string): unknown =>
    name.split(".").reduce((inner, key) => (inner as Record<string, unknown> | undefined)?.[key], table);
  const config = readConfig(join(home, "config.toml"));
  const profile = valuesOf(args, "-p", "--profile").at(-1) ?? within(config, "profile");
  const profiles = profile
    ? [readConfig(join(home, `${profile}.config.toml`)), within(config, `profiles.${profile}`)]
    : [];
  const overrides = valuesOf(args, "-c", "--config");
  return (name) => {
    const given = overrides.findLast((override) => override.startsWith(`${name}=`))?.slice(name.length + 1);
    const stored = [...profiles, config].map((table) => within(table, name)).find((value) => typeof value === "string");
    return given?.replace(/^(["'])(.*)\1$/, "$2") ?? stored;
  };
}

export const codex: Agent = (args, env) => {
  if (args.includes("--oss")) throw goesPastWeir("With --oss Codex uses a local model", "Run it without weir run.");
  const home = env.CODEX_HOME ?? join(homedir(), ".codex");
  const setting = settingsOf(args, home);
  const chosen = setting("model_provider") ?? "openai";
  const isBuiltIn = chosen === "openai";
  const ownUrl = isBuiltIn
    ? (setting("openai_base_url") ?? env.OPENAI_BASE_URL)
    : setting(`model_providers.${chosen}.base_url`);
  if (!isBuiltIn && !ownUrl)
    throw goesPastWeir(`Codex's provider "${chosen}" has no base_url in its config`, "Give it one.");

  // The built-in provider cannot be changed, and uses WebSockets.
  const name = isBuiltIn ? "weir" : chosen;
  const hasOnlyVariable = env.OPENAI_API_KEY && !env.CODEX_API_KEY && !existsSync(join(home, "auth.json"));
  const login = hasOnlyVariable ? { env_key: "OPENAI_API_KEY" } : { requires_openai_auth: true };
  return {
    providers: { openai: ownProvider("openai", ownUrl) },
    // A ChatGPT login has a server of its own. It may lie in the keyring, so only the request tells.
    reroute: (path, headers) =>
      !ownUrl && headers["chatgpt-account-id"] ? path.replace(/^\/openai\/v1/, "/chatgpt") : path,
    launch({ baseUrl }) {
      const provider = {
        ...(isBuiltIn && { name: "Weir", ...login }),
        base_url: baseUrl("openai"),
        supports_websockets: false,
      };
      const overrides = [
        `model_provider="${name}"`,
        ...Object.entries(provider).map(([key, value]) => `model_providers.${name}.${key}=${JSON.stringify(value)}`),
      ];
      // Beside the user's last override: those of a subcommand take the place of any before it.
      const last = args.findLastIndex((arg) => CONFIG_OPTION.test(arg));
      const at = last < 0 ? 0 : last + (args[last].includes("=") ? 1 : 2);
      return { args: args.toSpliced(at, 0, ...overrides.flatMap((override) => ["-c", override])) };
    },
  };
};
