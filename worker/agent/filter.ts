import type { JsonNode } from "../../shared/base/json/node.ts";
import { Refusal } from "../../shared/base/refusal.ts";
import { findMarkers } from "../../shared/decide/placeholders/markers.ts";
import type { Destination } from "../../shared/policy/effective.ts";
import { kindOfSink } from "../../shared/policy/tools/sinks.ts";
import { localTool, type Tool, toolOfClass } from "../../shared/policy/tools/tool.ts";
import { type Document, jsonDocument } from "../../shared/read/document.ts";
import type { ReadingRules } from "../../shared/read/reader.ts";
import type { Origin } from "../../shared/read/types.ts";
import { replyRulesOf } from "../../shared/reply/rules.ts";
import { disclose } from "../gateway/disclose.ts";
import { DISPLAY } from "../gateway/duties.ts";
import type { Exchange } from "../gateway/exchange.ts";
import { allowsMedia, readArguments, requireAllowed } from "../tools/boundary.ts";
import { withValue } from "./route.ts";

const read = (value: JsonNode, origin: Origin, rules: ReadingRules): Document =>
  jsonDocument(value, origin, rules, (node, reader) => reader.payload(node));

const decide = async (exchange: Exchange, destination: Destination, document: Document): Promise<string> =>
  (await disclose(exchange, destination, [document])).texts[0];

const mediaRule = (exchange: Exchange): ReadingRules["media"] => (allowsMedia(exchange) ? "allow" : undefined);

const argumentsOf = (exchange: Exchange, tool: Tool, value: JsonNode): Document =>
  readArguments(exchange, tool, undefined, (rules) => read(value, "assistant", rules));

function requireReveal({ key }: Exchange, remedy: string): void {
  if (!key.reveal) throw new Refusal("forbidden", `This key may not turn placeholders into values. ${remedy}`);
}

/** The caller itself gets what a class is cleared for, so restoring for a whole class is revealing. */
function forToolClass(exchange: Exchange, sink: string, value: JsonNode): Promise<string> {
  const tool = toolOfClass(sink);
  const document = argumentsOf(exchange, tool, value);
  const { labels } = replyRulesOf(exchange.tenant.policy);
  const restores = document.passages[0]
    .scan(exchange.tenant.policy.detector)
    .some(({ text }) => findMarkers(text, labels).markers.some(({ kind }) => kind === "placeholder"));
  if (restores) requireReveal(exchange, 'Name a tool of localTools in "tool", or give the key the right "reveal".');
  return decide(exchange, tool.destination, document);
}

function forSink(exchange: Exchange, sink: string, value: JsonNode): Promise<string> {
  const kind = kindOfSink(exchange.tenant.policy.settings, sink);
  exchange.record.operation = sink;
  if (kind === "tool") return forToolClass(exchange, sink, value);
  const policyPath = `sinks.${sink}`;
  const document = read(value, "user", { media: mediaRule(exchange) });
  return decide(exchange, { kind, recipient: policyPath, sink, actions: [], policyPath }, document);
}

function forLocalTool(
  exchange: Exchange,
  name: string,
  part: "arguments" | "result",
  value: JsonNode,
): Promise<string> {
  const tool = localTool(exchange.tenant.policy.settings, name);
  exchange.record.operation = tool.listedAs ?? "other";
  if (part === "result") {
    return decide(exchange, tool.agent, read(value, "tool", { media: mediaRule(exchange), payload: tool.result }));
  }
  requireAllowed(exchange, tool);
  return decide(exchange, tool.destination, argumentsOf(exchange, tool, value));
}

/** Filters what does not travel through Weir, for a sink or for a tool that the agent runs itself. */
export const filter = (exchange: Exchange): Promise<Response> =>
  withValue(exchange, ["sink", "tool", "part"], (value, body) => {
    const [sink, tool, part] = ["sink", "tool", "part"].map((key) => body.get(key)?.string);
    if (sink !== undefined && !body.get("tool") && !body.get("part")) return forSink(exchange, sink, value);
    if (tool !== undefined && !body.get("sink") && (part === "arguments" || part === "result")) {
      return forLocalTool(exchange, tool, part, value);
    }
    throw new Refusal(
      "invalid_request",
      'Say where the value goes: give "sink", or "tool" with a "part" of "arguments" or "result".',
    );
  });

/** Turns placeholders into their values, for the end user's screen. */
export function reveal(exchange: Exchange): Promise<Response> {
  requireReveal(exchange, 'Use a key with the right "reveal".');
  return withValue(exchange, [], (value) => decide(exchange, DISPLAY, read(value, "assistant", { media: "allow" })));
}
