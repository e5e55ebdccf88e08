import fc from "fast-check";
import { parseJson } from "../../shared/base/json/parse.ts";
import type { Call } from "../../shared/decide/call.ts";
import { decide } from "../../shared/decide/decide.ts";
import { SessionState } from "../../shared/decide/state.ts";
import { type CompiledPolicy, compilePolicy } from "../../shared/policy/compile.ts";
import { effectivePolicyFor } from "../../shared/policy/effective.ts";
import { parsePolicy } from "../../shared/policy/parse.ts";
import { chat } from "../../shared/protocols/openai/chat.ts";
import { type ReadingContext, readJson } from "../../shared/read/document.ts";
import { ReplyContext, type ReplyOptions } from "../../shared/reply/context.ts";
import { ShownLines } from "../../shared/reply/escaping/shown.ts";
import { Mentions } from "../../shared/reply/mentions.ts";
import { Reply } from "../../shared/reply/reply.ts";
import { replyRulesOf } from "../../shared/reply/rules.ts";
import { ReplyValues } from "../../shared/reply/values.ts";
import { randomText } from "../support/fakes.ts";

export const SEEDED = { seed: 20270102, numRuns: 300 };
const KEYS = { hashing: "test", sealing: "" };

export function policyOf(source: object = {}): CompiledPolicy {
  const parsed = parsePolicy(source);
  if (!parsed.ok) throw new Error(JSON.stringify(parsed.problems));
  return compilePolicy(parsed.policy, new Map());
}

const scopes = new WeakMap<CompiledPolicy, string>();

/** Takes a chat request through reading, deciding and rewriting, with no session. */
export function rewriteRequest(
  policy: CompiledPolicy,
  body: string,
  rulesFor: ReadingContext["rulesFor"] = () => ({}),
) {
  if (!scopes.has(policy)) scopes.set(policy, randomText(8));
  const document = readJson(parseJson(body), chat.request, { cacheScope: scopes.get(policy)!, rulesFor });
  const destination = { kind: "model" as const, recipient: "m", sink: "external_llm", actions: [], policyPath: "" };
  const passages = document.passages.map((read) => ({
    id: "",
    origin: read.origin,
    rules: read.rules,
    segments: read.scan(policy.detector),
  }));
  const call: Call = {
    keyId: "k",
    policy: effectivePolicyFor(policy, destination, {}),
    passages,
    scope: "s",
    inSession: false,
  };
  const { decision } = decide(new SessionState().draft(), call, KEYS);
  if (decision.kind !== "passed") throw new Error(JSON.stringify(decision));
  return {
    sent: document.write(decision.rewrites),
    values: new ReplyValues(decision.replyValues),
    mentions: new Mentions(document.passages),
    shown: new ShownLines(body, document.edits(decision.rewrites), true),
    summary: decision.summary,
  };
}

export function rewriteTexts(policy: CompiledPolicy, ...texts: string[]) {
  const result = rewriteRequest(
    policy,
    JSON.stringify({ messages: texts.map((content) => ({ role: "user", content })) }),
  );
  return { ...result, texts: JSON.parse(result.sent).messages.map(({ content }: any) => content) as string[] };
}

export const replyOf = (policy: CompiledPolicy, options: ReplyOptions = {}): Reply =>
  new Reply(new ReplyContext(replyRulesOf(policy), options));

/** Texts made of these parts and of what tends to trip parsers. */
export const textOf = (...parts: string[]): fc.Arbitrary<string> => {
  const trouble = [
    " ",
    " ",
    "\n",
    ". ",
    ", ",
    "[",
    "]",
    "\\",
    '"',
    "_",
    "&",
    "%",
    "{",
    "}",
    ":",
    "🎈",
    "é",
    "中文。",
    "S",
    "EMAIL",
    "and then",
  ];
  return fc
    .array(fc.oneof(fc.constantFrom(...parts), fc.constantFrom(...trouble)), { maxLength: 24 })
    .map((all) => all.join(""));
};

export const cuts = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1, maxLength: 12 });

export function cutUp(text: string, sizes: number[]): string[] {
  const pieces: string[] = [];
  for (let at = 0; at < text.length; at += pieces.at(-1)!.length)
    pieces.push(text.slice(at, at + sizes[pieces.length % sizes.length]));
  return pieces;
}
