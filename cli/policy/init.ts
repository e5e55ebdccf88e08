import { existsSync, writeFileSync } from "node:fs";
import { applyEdits, modify } from "jsonc-parser";
import { parsePolicy } from "../../shared/policy/parse.ts";
import type { PresetName } from "../../shared/policy/presets.ts";
import type { PolicySource } from "../../shared/policy/schema.ts";
import type { ToolRules } from "../../shared/policy/upstream-schema.ts";
import { Failure } from "../failure.ts";
import { readText } from "../input.ts";
import { report, table, warn } from "../output.ts";
import { proposeClearances } from "./clearances.ts";
import { loadPolicy } from "./load.ts";
import { fetchTools, savedTools } from "./mcp-tools.ts";
import { starterPolicy } from "./starter.ts";
import { writePolicy } from "./write.ts";

const UNKNOWN_SERVER = "https://replace-me.invalid/mcp";

interface InitOptions {
  preset?: PresetName[];
  mcp?: string;
  tools?: string;
  name: string;
  credential?: string;
  force?: boolean;
}

type Upstream = NonNullable<PolicySource["upstreams"]>[string];

async function proposeUpstream({ mcp, tools: saved, credential }: InitOptions): Promise<Upstream> {
  const tools = saved
    ? await savedTools(saved)
    : await fetchTools(mcp as string, credential && process.env[credential]?.trim());
  if (!mcp) warn(`Put the server's address in the place of ${UNKNOWN_SERVER}, or give it with --mcp.`);
  return {
    protocol: "mcp",
    url: mcp ?? UNKNOWN_SERVER,
    ...(credential && { credential: { name: credential } }),
    sink: "sensitive_tool",
    // In a policy, a star in a tool's name would stand for other tools too.
    tools: Object.fromEntries(
      tools.filter(({ name }) => !name.includes("*")).map((tool) => [tool.name, proposeClearances(tool)]),
    ),
  };
}

function describe(tools: Record<string, ToolRules>): string[] {
  const rows = Object.entries(tools).flatMap(([tool, rules]) =>
    Object.entries(rules.arguments ?? {}).map(([argument, types]) => ({
      tool,
      argument,
      "cleared for": Object.keys(types).join(", "),
    })),
  );
  return [
    table(rows, "No argument of these tools is declared to be personal data."),
    "\nPersonal data in any other argument refuses the call. Review these proposals before you deploy.",
  ];
}

function requireValid(policy: PolicySource): void {
  const result = parsePolicy(policy);
  if (result.ok) return;
  const lines = result.problems.map(({ path, message }) => `${path}: ${message}`);
  throw new Failure("usage", ["These options make no valid policy.", ...lines].join("\n"));
}

/** Leaves the file's comments and layout as they are. */
async function addUpstream(path: string, name: string, upstream: Upstream): Promise<void> {
  const { source } = await loadPolicy(path, { samples: false });
  if (source.upstreams?.[name])
    throw new Failure("usage", `${path} has an upstream ${name} already. Choose another --name.`);
  requireValid({ ...source, upstreams: { ...source.upstreams, [name]: upstream } });
  const text = await readText(path);
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  writeFileSync(path, applyEdits(text, modify(text, ["upstreams", name], upstream, { formattingOptions })));
}

export async function init(path: string, options: InitOptions): Promise<void> {
  const { name, preset } = options;
  const hasServer = Boolean(options.mcp ?? options.tools);
  const isKept = existsSync(path) && !options.force;
  if (isKept && (preset || !hasServer))
    throw new Failure("usage", `${path} exists. Name another file, or replace it with --force.`);
  const upstream = hasServer ? await proposeUpstream(options) : undefined;
  if (isKept && upstream) await addUpstream(path, name, upstream);
  else {
    const policy = starterPolicy(preset?.map((written) => written.toLowerCase() as PresetName));
    if (upstream) policy.upstreams = { ...policy.upstreams, [name]: upstream };
    requireValid(policy);
    writePolicy(path, policy);
  }
  report({ file: path, tools: upstream?.tools }, [
    ...(upstream?.tools ? describe(upstream.tools) : []),
    `${isKept ? `Added the upstream ${name} to` : "Wrote"} ${path}. Try it: weir dev --policy ${path}`,
  ]);
}
