import { createHash } from "node:crypto";
import type { JsonNode } from "../base/json/node.ts";
import { parseJson } from "../base/json/parse.ts";
import type { Reader } from "../read/reader.ts";
import type { Reply } from "../reply/reply.ts";

/** What one storage row holds, at three bytes a character. */
export const MAX_KEPT_CHARS = 600_000;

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

/** Swaps values back to what the model wrote. It does so, and returns true, only if each is exactly what was given. */
export type SwapBack = (values: readonly JsonNode[]) => boolean;

export function swapBackFor(reader: Reader, signature: string): SwapBack {
  const kept = reader.recalled(signature);
  if (kept === undefined) return () => false;
  const originals = new Map<string, string | null>(JSON.parse(kept));
  return (values) => {
    const found = values.map((value) => originals.get(fingerprintOf(value)));
    if (values.length === 0 || found.includes(undefined)) return false;
    for (const [index, original] of found.entries()) if (original) reader.replace(values[index], original);
    return true;
  };
}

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
