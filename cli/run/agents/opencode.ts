import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type { ProtocolName } from "../../../shared/policy/protocol-names.ts";
import { type Agent, type Environment, type Provider, parseSettings, providerAt, readSettings } from "./setup.ts";

interface Entry {
  npm?: string;
  options?: { baseURL?: string };
}

interface Config {
  provider: Record<string, Entry>;
  enabled_providers: string[];
}

/** opencode's own providers that have an upstream, with its protocol and the version that their SDK leaves to the URL. */
const BUILT_IN: Record<string, [upstream: string, protocol: ProtocolName, version: string]> = {
  anthropic: ["anthropic", "anthropic", "/v1"],
  openai: ["openai", "openai", ""],
  google: ["gemini", "gemini", "/v1beta"],
  openrouter: ["openrouter", "openai", ""],
  deepseek: ["deepseek", "openai", ""],
};

const PROTOCOLS: Record<string, ProtocolName> = {
  "@ai-sdk/openai-compatible": "openai",
  "@ai-sdk/openai": "openai",
  "@ai-sdk/anthropic": "anthropic",
  "@ai-sdk/google": "gemini",
};

const ancestorsOf = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [...ancestorsOf(dirname(folder)), folder];

/** The later ones win. */
function configFilesOf(env: Environment): Partial<Config>[] {
  const filesIn = (folder: string): string[] => [join(folder, "opencode.json"), join(folder, "opencode.jsonc")];
  const global = join(env.XDG_CONFIG_HOME ?? join(homedir(), ".config"), "opencode");
  const project = ancestorsOf(process.cwd()).flatMap((folder) => [folder, join(folder, ".opencode")]);
  return [...filesIn(global), env.OPENCODE_CONFIG, ...project.flatMap(filesIn)].map(readSettings<Config>);
}

export const opencode: Agent = (args, env) => {
  const inline = parseSettings<Config>(env.OPENCODE_CONFIG_CONTENT ?? "", "OPENCODE_CONFIG_CONTENT");
  const configs = [...configFilesOf(env), inline];
  const providers: Record<string, Provider> = {};
  /** By opencode's name: the upstream, and what follows its base URL. */
  const routes = new Map(Object.entries(BUILT_IN).map(([id, [upstream, , version]]) => [id, [upstream, version]]));
  for (const id of new Set(configs.flatMap(({ provider }) => Object.keys(provider ?? {})))) {
    const entries = configs.map(({ provider }) => provider?.[id]);
    const url = entries.findLast((entry) => entry?.options?.baseURL)?.options?.baseURL;
    const npm = entries.findLast((entry) => entry?.npm)?.npm;
    const protocol = npm ? PROTOCOLS[npm] : (BUILT_IN[id]?.[1] ?? "openai");
    if (!url) continue;
    routes.delete(id);
    if (!protocol) continue;
    const upstream = BUILT_IN[id]?.[0] ?? id.replace(/[^\w-]/g, "-");
    providers[upstream] = providerAt(
      protocol,
      url.replace(/\{env:(\w+)\}/g, (_, name) => env[name] ?? ""),
    );
    routes.set(id, [upstream, ""]);
  }
  // For a ChatGPT login it ignores the base URL.
  const logins = join(env.XDG_DATA_HOME ?? join(homedir(), ".local", "share"), "opencode", "auth.json");
  if (readSettings<{ openai: { type?: string } }>(logins).openai?.type === "oauth") routes.delete("openai");
  const enabled = configs.findLast((config) => config.enabled_providers)?.enabled_providers;

  return {
    providers,
    launch({ baseUrl }) {
      const provider = { ...inline.provider };
      for (const [id, [upstream, version]] of routes) {
        provider[id] = { ...provider[id], options: { ...provider[id]?.options, baseURL: baseUrl(upstream) + version } };
      }
      // Any other provider would be reached past Weir.
      const enabled_providers = [...routes.keys()].filter((id) => enabled?.includes(id) ?? true);
      return { env: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...inline, provider, enabled_providers }) }, args };
    },
  };
};
