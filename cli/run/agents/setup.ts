import { existsSync, readFileSync } from "node:fs";
import { type ParseError, parse } from "jsonc-parser";
import type { ProtocolName } from "../../../shared/policy/protocol-names.ts";
import { Failure } from "../../failure.ts";

/** An upstream of the gateway, and what follows it in an agent's base URL. */
export interface Provider {
  protocol: ProtocolName;
  url: string;
  version: string;
}

export type Environment = Record<string, string | undefined>;

/** How one agent is pointed at Weir for one run. */
export interface Setup {
  /** By upstream name: where the user's own settings send this agent, if not to the usual place. */
  providers: Record<string, Provider | undefined>;
  /** It sends no session header, so the run is its session. */
  needsSession?: true;
  /** Chooses another path on the gateway for a request. */
  reroute?(path: string, headers: Record<string, unknown>): string;
  launch(gateway: Addresses): { env?: Environment; args: string[] };
}

export interface Addresses {
  baseUrl(upstream: string): string;
  /** Writes a file of Weir's own, and gives its path. */
  write(name: string, content: object): string;
}

/** Takes the arguments that follow the agent's name. It reads the user's settings, and never writes them. */
export type Agent = (args: string[], env: Environment) => Setup;

export function providerAt(protocol: ProtocolName, baseUrl: string): Provider {
  const [, url, version = ""] = /^(.*?)(\/v1(?:beta)?)?\/*$/s.exec(baseUrl) as RegExpExecArray;
  return { protocol, url, version };
}

export const ownProvider = (protocol: ProtocolName, baseUrl: string | undefined): Provider | undefined =>
  baseUrl ? providerAt(protocol, baseUrl) : undefined;

export const readIfThere = (path: string | undefined): string =>
  path && existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : "";

/** JSON that may have comments. `name` says where it is from. */
export function parseSettings<Settings>(text: string, name: string): Partial<Settings> {
  const errors: ParseError[] = [];
  const settings = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors.length > 0)
    throw new Failure("usage", `${name} is not valid JSON, so Weir cannot tell which provider it names.`);
  return settings ?? {};
}

export const readSettings = <Settings>(path: string | undefined): Partial<Settings> =>
  parseSettings(readIfThere(path), `${path}`);

/** Each value of an option, given as `--name value` or `--name=value`. */
export const valuesOf = (args: string[], ...names: string[]): string[] =>
  args.flatMap((arg, index) => {
    if (names.includes(arg)) return args.slice(index + 1, index + 2);
    return names.some((name) => arg.startsWith(`${name}=`)) ? arg.slice(arg.indexOf("=") + 1) : [];
  });

/** Adds options after the user's, so that they count last. */
export function withOptions(args: string[], options: string[]): string[] {
  return args.toSpliced(args.includes("--") ? args.indexOf("--") : args.length, 0, ...options);
}

export const goesPastWeir = (cause: string, remedy: string): Failure =>
  new Failure("usage", `${cause}, so its calls would not go through Weir. ${remedy}`);
