import { appendChild, escapeForJson, liftIntoString } from "../base/json/edit.ts";
import type { JsonNode } from "../base/json/node.ts";
import { embeddedJson, parseJson } from "../base/json/parse.ts";
import { applyEdits, type Edit } from "../base/text.ts";
import type { Origin } from "./types.ts";

/** Where the protocols keep what a message, a block or a tool's result says. */
const TEXT_KEYS = [
  "text",
  "content",
  "output",
  "functionResponse",
  "function_response",
  "toolResult",
  "result",
  "json",
];
const NOTE_KEY = "_note";
/** Looking costs as much as reading the passage again, and a longer one nearly always has room. */
const MAX_CHECKED_CHARS = 20_000;
/** JSON that has no object for the note, or that could be one value to a line. */
const OTHER_JSON = /^\s*(?:\{\s*"|\[\s*["{[\d-])|^\s*"[^"]*"\s*$/;

/** The first text of a passage, or the object that Gemini or Bedrock has in a result's place. */
function siteOf(node: JsonNode | undefined): JsonNode | undefined {
  if (!node || node.kind === "string") return node;
  if (node.kind === "array") return siteOf(node.children.find((part) => part.get("text") ?? part.get("json")));
  const inner = TEXT_KEYS.map((key) => node.get(key)).find(Boolean);
  if (inner?.key?.startsWith("function")) return inner.get("response");
  if ((inner?.key === "json" || inner?.key === "result") && inner.kind === "object") return inner;
  return siteOf(inner);
}

/** JSON gets the note as one more member, so that it stays JSON. */
function asMember(json: JsonNode, note: string): Edit | undefined {
  const object = json.kind === "array" ? json.children.at(-1) : json;
  if (object?.kind !== "object" || object.get(NOTE_KEY)) return undefined;
  return appendChild(object, `"${NOTE_KEY}":${JSON.stringify(note)}`);
}

const atStartOf = ({ start }: JsonNode, note: string): Edit => ({
  start: start + 1,
  end: start + 1,
  text: escapeForJson(`${note}\n\n`),
});

function insertion(source: string, note: string): Edit | undefined {
  const site = siteOf(parseJson(source));
  if (site?.string === undefined) return site && asMember(site, note);
  if (!OTHER_JSON.test(site.string)) return atStartOf(site, note);
  const json = embeddedJson(site.string);
  const member = json && asMember(json, note);
  if (!member) return undefined;
  const [{ start, text }] = liftIntoString(site.raw, [member]);
  return { start: site.start + start, end: site.start + start, text };
}

/** Where a document's text is no text part, but the source of a document block. */
function atDocument(source: string, note: string): Edit | undefined {
  const root = parseJson(source);
  const blocks = [root, ...((root.get("toolResult") ?? root).get("content")?.children ?? [])];
  const site = blocks
    .map((block) => (block.get("document") ?? block).get("source"))
    .map((from) => (from?.get("type")?.string === "text" ? from.get("data") : from?.get("text")))
    .find(Boolean);
  return site?.kind === "string" ? atStartOf(site, note) : undefined;
}

/** Whether a passage of a conversation has room for a note. */
export const takesNote = (source: string, origin: Origin, holdsDocument: boolean): boolean =>
  (origin === "system" || origin === "user" || origin === "tool") &&
  (holdsDocument || source.length > MAX_CHECKED_CHARS || insertion(source, "") !== undefined);

/** A passage's edits, with one more for the note. */
export function withNote(source: string, edits: Edit[], note: string, holdsDocument: boolean): Edit[] {
  // A document has a text only once it is rewritten.
  if (holdsDocument) return withNoteInRewritten(source, edits, note);
  const added = insertion(source, note);
  if (!added) return edits;
  const before = edits.filter(({ start }) => start < added.start);
  const after = edits.slice(before.length);
  if (edits.every(({ text }) => text !== "") && before.every(({ end }) => end <= added.start)) {
    // Of two edits that start at one place, either could be made first.
    const joined = after[0]?.start === added.start ? (after.shift() as Edit) : { ...added, text: "" };
    return [...before, { ...joined, text: added.text + joined.text }, ...after];
  }
  // The site has been cut short or has lost members, so it is looked for again.
  return withNoteInRewritten(source, edits, note);
}

function withNoteInRewritten(source: string, edits: Edit[], note: string): Edit[] {
  const rewritten = applyEdits(source, edits);
  const again = insertion(rewritten, note) ?? atDocument(rewritten, note);
  return [{ start: 0, end: source.length, text: applyEdits(rewritten, again ? [again] : []) }];
}
