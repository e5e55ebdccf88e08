import { createHash } from "node:crypto";
import { removeChildren, replaceNode } from "../base/json/edit.ts";
import type { JsonNode } from "../base/json/node.ts";
import { parseJson } from "../base/json/parse.ts";
import type { Reader } from "../read/reader.ts";
import type { Omission } from "../read/signed-texts.ts";
import type { Reply } from "../reply/reply.ts";
import { itemsOf } from "./shapes.ts";

/** What one storage row holds, at three bytes a character. */
export const MAX_KEPT_CHARS = 600_000;

/** No code that a provider could check is shorter. */
const MIN_SIGNATURE_CHARS = 16;
/** What Google has clients write where they have none, as it stands and in base64. */
const DUMMIES = ["skip_thought_signature_validator", "context_engineering_is_the_way_to_go"].flatMap((dummy) => [
  dummy,
  btoa(dummy),
]);

/** The value of a member, if it could be a signature. */
export function signatureIn(member: JsonNode | undefined): string | undefined {
  const text = member?.string ?? "";
  return text.length < MIN_SIGNATURE_CHARS || DUMMIES.includes(text) ? undefined : text;
}

/** A value of a reply, as JSON: what the model wrote, and what the client got. */
export type Handed = readonly [original: string, given: string];

/** A client writes a value back with its own spacing, escapes, key order and nulls. */
function canonical(node: JsonNode): unknown {
  if (node.kind === "array") return node.children.map(canonical);
  if (node.kind !== "object") return node.string ?? [node.number ?? node.raw];
  const members = node.children.filter(({ raw }) => raw !== "null");
  members.sort((a, b) => Number((a.key as string) > (b.key as string)) - Number((a.key as string) < (b.key as string)));
  return { members: members.map((member) => [member.key, canonical(member)]) };
}

const fingerprintOf = (node: JsonNode): string =>
  createHash("sha256")
    .update(JSON.stringify(canonical(node)))
    .digest("base64url");

/** Only signed text with a redaction in it differs from what the model wrote. */
export const holdsRedaction = (json: string): boolean => json.includes("_REDACTED]");

/** Has Weir keep the values that `signature` covers, so that a later call can return them as they were signed. */
export function keepSigned(reply: Reply, signature: string, values: readonly Handed[]): void {
  const entries = values.map(([original, given]) => [
    fingerprintOf(parseJson(given)),
    original === given ? null : original,
  ]);
  const value = JSON.stringify(entries);
  if (value.length <= MAX_KEPT_CHARS) reply.context.pendingWrites.push({ kind: "keep", name: signature, value });
}

const wasRedacted = ([original, given]: Handed): boolean => original !== given && holdsRedaction(given);

/** The same for signed texts, which need keeping only if something in them was redacted. */
export function keepIfRedacted(reply: Reply, signature: string | undefined, values: readonly Handed[]): void {
  if (signature && values.some(wasRedacted)) keepSigned(reply, signature, values);
}

/** The same for one text. */
export function keepRedacted(reply: Reply, signature: string | undefined, original: string, given: string): void {
  if (signature && given !== original)
    keepIfRedacted(reply, signature, [[JSON.stringify(original), JSON.stringify(given)]]);
}

/** Swaps values back to what the model wrote, and returns that. It does so only if each is exactly what was given. */
export type SwapBack = (values: readonly JsonNode[]) => string[] | undefined;

export function swapBackFor(reader: Reader, signature: string): SwapBack {
  const kept = reader.recalled(signature);
  if (kept === undefined) return () => undefined;
  const originals = new Map<string, string | null>(JSON.parse(kept));
  return (values) => {
    const found = values.map((value) => originals.get(fingerprintOf(value)));
    if (values.length === 0 || found.includes(undefined)) return undefined;
    for (const [index, original] of found.entries()) if (original) reader.replace(values[index], original);
    return found.map((original, index) => original ?? values[index].raw);
  };
}

/** Reads the texts of one piece of reasoning, as the model wrote them. */
export function readSigned(reader: Reader, signature: string, nodes: JsonNode[], omission: Omission): void {
  reader.signed({ nodes, originals: swapBackFor(reader, signature)(nodes), omission });
}

/** For texts that only sum up what the signature itself holds, so that the provider does without them. */
export const emptying =
  (nodes: readonly JsonNode[]): Omission =>
  () =>
    nodes.map((node) => replaceNode(node, node.kind === "string" ? '""' : "[]"));

/** Takes all reasoning out of a message, since a provider refuses one with a part of it. `instead` keeps it from being empty. */
export const removing =
  (blocks: JsonNode, isReasoning: (block: JsonNode) => boolean, instead?: object): Omission =>
  () => {
    const removed = new Set(itemsOf(blocks).filter(isReasoning));
    if (removed.size < itemsOf(blocks).length) return removeChildren(blocks, removed);
    return [replaceNode(blocks, JSON.stringify(instead ? [instead] : []))];
  };

export const REASONING_LEFT_OUT = "(Reasoning left out.)";

export const TEXT_KEYS: ReadonlySet<string | undefined> = new Set(["text"]);

/** The members with these keys that hold something. */
export const filledMembers = (node: JsonNode, keys: ReadonlySet<string | undefined>): JsonNode[] =>
  node.children.filter(
    (member) => keys.has(member.key) && member.kind !== "literal" && (member.kind !== "array" || member.children[0]),
  );

/** Pairs those members of a node with their rewritten selves. */
export function handedMembers(node: JsonNode, given: string, keys: ReadonlySet<string | undefined>): Handed[] {
  const rewritten = given === node.raw ? node : parseJson(given);
  return filledMembers(node, keys).map(({ key, raw }) => [raw, rewritten.get(key as string)?.raw ?? raw]);
}
