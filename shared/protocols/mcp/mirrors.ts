import { Buffer } from "node:buffer";
import type { JsonNode } from "../../base/json/node.ts";
import { Refusal } from "../../base/refusal.ts";
import type { HeaderList } from "../../read/headers.ts";
import { methodOf } from "./mcp.ts";

const WRAPPED = /^=\?base64\?(.*)\?=$/;
const SAFE = /^[!-~](?:[\t -~]*[!-~])?$/;

/** The headers that copy a value of the body. They are never passed on as sent, but written anew from it. */
export const isMirror = ([name]: HeaderList[number]): boolean => /^mcp-(?:method$|name$|param-)/.test(name);

function unwrap(value: string): string {
  const encoded = WRAPPED.exec(value)?.[1];
  return encoded === undefined ? value : Buffer.from(encoded, "base64").toString();
}

const wrap = (value: string): string =>
  SAFE.test(value) && !WRAPPED.test(value) ? value : `=?base64?${Buffer.from(value).toString("base64")}?=`;

const textOf = (node: JsonNode | undefined): string | undefined =>
  node && (node.string ?? (node.kind === "number" ? `${node.number}` : node.kind === "literal" ? node.raw : undefined));

/** An argument as it was sent, and as it goes on, unless it was dropped. */
interface Leaf {
  key: string;
  after: string | undefined;
}

function collectLeaves(before: JsonNode | undefined, after: JsonNode | undefined, into: Map<string, Leaf[]>): void {
  if (before?.kind !== "object") return;
  const rewritten = new Map(after?.children.map((child) => [child.key, child]));
  for (const child of before.children) {
    const text = textOf(child);
    const counterpart = rewritten.get(child.key);
    collectLeaves(child, counterpart, into);
    if (text === undefined) continue;
    const leaves = into.get(text) ?? [];
    leaves.push({ key: child.key as string, after: textOf(counterpart) });
    into.set(text, leaves);
  }
}

const letters = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, "");

const mismatch = (): Refusal =>
  new Refusal(
    "invalid_request",
    "An Mcp-Method, Mcp-Name or Mcp-Param header disagrees with the body. Copy it from there.",
  );

/** Only the tool's schema says which argument a header copies, so it is found by its value, and among equals by name. */
export function mirrorsOf(sent: HeaderList, before: JsonNode, after: JsonNode): HeaderList {
  const [from, to] = [before.get("params"), after.get("params")];
  const leaves = new Map<string, Leaf[]>();
  if (sent.length > 0) collectLeaves(from?.get("arguments"), to?.get("arguments"), leaves);
  return sent.flatMap(([name, wrapped]): HeaderList => {
    const value = unwrap(wrapped);
    let copies: Leaf[];
    if (name === "mcp-method") copies = methodOf(before) === value ? [{ key: name, after: methodOf(after) }] : [];
    else if (name === "mcp-name") {
      const keys = ["name", "uri", "taskId"].filter((key) => from?.get(key)?.string === value);
      copies = keys.map((key) => ({ key, after: to?.get(key)?.string }));
    } else copies = leaves.get(value) ?? [];
    if (copies.length === 0) throw mismatch();
    const { after: text } = copies.find(({ key }) => `mcpparam${letters(key)}` === letters(name)) ?? copies[0];
    return text === undefined ? [] : [[name, wrap(text)]];
  });
}
