import { Refusal } from "../../shared/base/refusal.ts";
import type { Tool } from "../../shared/policy/tools/tool.ts";
import type { Document, ReadingContext } from "../../shared/read/document.ts";
import type { HeaderList } from "../../shared/read/headers.ts";
import type { ReadingRules } from "../../shared/read/reader.ts";
import { disclose } from "../gateway/disclose.ts";
import { readEnvelope } from "../gateway/envelope.ts";
import type { Exchange } from "../gateway/exchange.ts";
import { idOf } from "../gateway/terms.ts";
import type { Route } from "../gateway/upstream.ts";

export type Read = (rules: ReadingRules) => Document;

export function allowsMedia({ tenant, record }: Exchange, route?: Route): boolean {
  return (route?.upstream.media ?? tenant.policy.settings.media) === "allow" || record.observed === true;
}

export function requireAllowed(exchange: Exchange, { allowed, destination }: Tool): void {
  if (allowed) return;
  const remedy = `Use another, or set ${destination.policyPath}.allow to true in the policy.`;
  exchange.refuse(new Refusal("blocked", `The policy does not allow calls to this tool. ${remedy}`));
}

/** Reads by a tool's rules for arguments. Reading alone may refuse them, for a password among them. */
export function readArguments<T>(
  exchange: Exchange,
  tool: Tool,
  route: Route | undefined,
  read: (rules: ReadingRules) => T,
): T {
  const media = allowsMedia(exchange, route) ? "allow" : "refuse";
  try {
    return read({ media, payload: tool.arguments });
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "blocked")) throw error;
    exchange.refuse(error);
    return read({ media });
  }
}

export interface Cleared {
  body: string;
  target: string;
  headers: HeaderList;
}

/** Decides what a tool is sent: its body, path, query and headers at once. */
export async function clearRequest(
  exchange: Exchange,
  route: Route,
  tool: Tool,
  headers: HeaderList,
  read: Read,
): Promise<Cleared> {
  const { destination } = tool;
  const [body, envelope] = readArguments(exchange, tool, route, (rules) => {
    const cacheScope = `${idOf(exchange.tenant.policy)} ${destination.policyPath} ${rules.payload?.of}`;
    const context: ReadingContext = { cacheScope, rulesFor: () => rules };
    return [read(rules), readEnvelope(route.target, headers, context)] as const;
  });
  const { texts } = await disclose(exchange, destination, [body, ...envelope.documents]);
  return { body: texts[0], target: texts[1], headers: envelope.headers(texts[2]) };
}

/** A restored value must not turn a call into one that other rules govern. */
export function requireSameTool(tool: Tool, listedAs: string | undefined): void {
  if (listedAs === tool.listedAs) return;
  throw new Refusal(
    "blocked",
    "With its placeholders restored, the call would go to another tool. Name the tool plainly.",
  );
}
