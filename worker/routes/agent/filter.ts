import type { JsonNode } from "../../../shared/base/json/node.ts";
import { parseJson } from "../../../shared/base/json/parse.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { findMarkers } from "../../../shared/decide/placeholders/markers.ts";
import type { Destination } from "../../../shared/policy/effective.ts";
import { DISPLAY } from "../../../shared/policy/effective.ts";
import { allowsMedia } from "../../../shared/policy/media.ts";
import { kindOfSink } from "../../../shared/policy/tools/sinks.ts";
import { localTool, type Tool, toolOfClass } from "../../../shared/policy/tools/tool.ts";
import { type Document, jsonDocument } from "../../../shared/read/document.ts";
import { withFiles } from "../../../shared/read/files.ts";
import type { ReadingRules } from "../../../shared/read/rules.ts";
import type { Origin } from "../../../shared/read/types.ts";
import { replyRulesOf } from "../../../shared/reply/rules.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { respondItself } from "../../pipeline/finish.ts";
import type { Message } from "../../pipeline/serve.ts";
import { takeText } from "../../platform/body.ts";
import { readArguments, requireAllowed } from "../tools/boundary.ts";

const read = (value: JsonNode, origin: Origin, rules: ReadingRules): Document =>
  jsonDocument(value, origin, rules, (node, reader) => reader.payload(node));

const filtering = (call: CallContext, destination: Destination, document: Document): Message => ({
  call,
  disclosures: [{ destination, documents: [document] }],
  write: ([{ texts }]) => respondItself(call, `{"value":${texts[0]}}`),
});

/** A body that holds `value` and no members but these `others`. */
function parseBody(bytes: Uint8Array, others: string[]): { value: JsonNode; body: JsonNode } {
  const body = parseJson(takeText(bytes));
  const value = body.get("value");
  const members = ["value", ...others];
  if (!value || body.children.some(({ key }) => !members.includes(key as string))) {
    const rest = others.length > 0 ? `, and no other members but ${others.join(", ")}` : ", and nothing else";
    throw new Refusal("invalid_request", `Send a JSON object with "value", a text or any JSON value${rest}.`);
  }
  return { value: parseJson(value.raw), body };
}

const mediaRule = (call: CallContext): ReadingRules["media"] =>
  allowsMedia(call.tenant.policy.settings) ? "allow" : undefined;

const argumentsOf = (call: CallContext, tool: Tool, value: JsonNode): Document =>
  readArguments(call, tool, undefined, (rules) => read(value, "assistant", rules));

function requireReveal({ key }: CallContext, remedy: string): void {
  if (!key.reveal) throw new Refusal("forbidden", `This key may not turn placeholders into values. ${remedy}`);
}

/** The caller itself gets what a class is cleared for, so restoring for a whole class is revealing. */
function forToolClass(call: CallContext, sink: string, value: JsonNode): Message {
  const tool = toolOfClass(sink);
  const document = argumentsOf(call, tool, value);
  const { labels } = replyRulesOf(call.tenant.policy);
  const restores = document.passages[0]
    .scan(call.tenant.policy.detector)
    .some(({ text }) => findMarkers(text, labels).markers.some(({ kind }) => kind === "placeholder"));
  if (restores) requireReveal(call, 'Name a tool of localTools in "tool", or give the key the right "reveal".');
  return filtering(call, tool.destination, document);
}

function forSink(call: CallContext, sink: string, value: JsonNode): Message {
  const kind = kindOfSink(call.tenant.policy.settings, sink);
  call.recorder.describe({ operation: sink });
  if (kind === "tool") return forToolClass(call, sink, value);
  const policyPath = `sinks.${sink}`;
  const document = read(value, "user", { media: mediaRule(call) });
  return filtering(call, { kind, recipient: policyPath, sink, actions: [], policyPath }, document);
}

function forLocalTool(call: CallContext, name: string, part: "arguments" | "result", value: JsonNode): Message {
  const tool = localTool(call.tenant.policy.settings, name);
  call.recorder.describe({ operation: tool.listedAs ?? "other" });
  if (part === "result") {
    return filtering(call, tool.agent, read(value, "tool", { media: mediaRule(call), payload: tool.result }));
  }
  requireAllowed(call, tool);
  return filtering(call, tool.destination, argumentsOf(call, tool, value));
}

/** Filters what does not travel through Weir, for a sink or for a tool that the agent runs itself. */
export function filter(call: CallContext, bytes: Uint8Array): Promise<Message> {
  const { value, body } = parseBody(bytes, ["sink", "tool", "part"]);
  const [sink, tool, part] = ["sink", "tool", "part"].map((key) => body.get(key)?.string);
  if (sink !== undefined && !body.get("tool") && !body.get("part"))
    return withFiles(call.tenant.id, () => forSink(call, sink, value));
  if (tool !== undefined && !body.get("sink") && (part === "arguments" || part === "result")) {
    return withFiles(call.tenant.id, () => forLocalTool(call, tool, part, value));
  }
  throw new Refusal(
    "invalid_request",
    'Say where the value goes: give "sink", or "tool" with a "part" of "arguments" or "result".',
  );
}

/** Turns placeholders into their values, for the end user's screen. */
export function reveal(call: CallContext, bytes: Uint8Array): Message {
  requireReveal(call, 'Use a key with the right "reveal".');
  return filtering(call, DISPLAY, read(parseBody(bytes, []).value, "assistant", { media: "ignore" }));
}
