import type { Span } from "../../base/text.ts";
import { ID_LENGTH } from "./placeholder.ts";

/** Something that Weir wrote in the place of a value, as a model may have respelled it. */
export interface Marker extends Span {
  kind: "placeholder" | "mask" | "redaction";
  /** The spelling that Weir gave it. */
  canonical: string;
  /** It could hardly be anything else, unlike `[email]` or `EMAIL_TEMPLATE`. */
  certain: boolean;
}

export interface MarkerScan {
  markers: Marker[];
  /** Where a marker may be starting that the text does not yet finish; otherwise the text's length. */
  settled: number;
}

// Markdown, HTML, URLs and Chinese typography each have their own way to write the punctuation.
const OPENINGS = ["[", "\\[", "&#91;", "&#091;", "&#x5b;", "&lbrack;", "&lsqb;", "%5b", "【", "［"];
const CLOSINGS = ["]", "\\]", "&#93;", "&#093;", "&#x5d;", "&rbrack;", "&rsqb;", "%5d", "】", "］"];
const JOINTS = ["_", "\\_", "&#95;", "&#095;", "&#x5f;", "&lowbar;", "%5f"];
const LONGEST_SPELLING = 8;
const START = /[[\\&%【［]|(?<![A-Za-z\d])[A-Z]/g;
const WORD = /[A-Za-z\d]{1,64}/y;
const MAX_NAME_LENGTH = 64;

const NONE = -1;
const UNFINISHED = -2;

/** The end of one of `spellings` at `at`. */
function readPunctuation(text: string, at: number, spellings: readonly string[], final: boolean): number {
  const ahead = text.slice(at, at + LONGEST_SPELLING).toLowerCase();
  for (const spelling of spellings) if (ahead.startsWith(spelling)) return at + spelling.length;
  return !final && spellings.some((spelling) => spelling.startsWith(ahead)) ? UNFINISHED : NONE;
}

function mayGrowIntoPlaceholder(name: string, labels: ReadonlySet<string>): boolean {
  for (const label of labels) {
    if (label.startsWith(name)) return true;
    if (name.startsWith(`${label}_`) && name.length <= label.length + 1 + ID_LENGTH) return true;
  }
  return false;
}

function classify(name: string, bracketed: boolean, labels: ReadonlySet<string>): Omit<Marker, keyof Span> | undefined {
  const upper = name.toUpperCase();
  if (bracketed && name.endsWith("_REDACTED")) return { kind: "redaction", canonical: `[${upper}]`, certain: true };
  if (bracketed && labels.has(upper)) return { kind: "mask", canonical: `[${upper}]`, certain: name === upper };
  const label = upper.slice(0, -ID_LENGTH - 1);
  if (name[label.length] !== "_" || !labels.has(label) || !(bracketed || name.startsWith(label))) return undefined;
  const id = name.slice(-ID_LENGTH).toLowerCase();
  const certain = /^[a-z]\d/.test(id) || (bracketed && name === `${label}_${id}`);
  return { kind: "placeholder", canonical: `[${label}_${id}]`, certain };
}

function readMarker(text: string, start: number, labels: ReadonlySet<string>, final: boolean): Marker | number {
  const bracketed = !/[A-Z]/.test(text[start]);
  let at = bracketed ? readPunctuation(text, start, OPENINGS, final) : start;
  if (at < 0) return at;
  const unfinished = (name: string): number => (mayGrowIntoPlaceholder(name.toUpperCase(), labels) ? UNFINISHED : NONE);

  let name = "";
  while (name.length <= MAX_NAME_LENGTH) {
    WORD.lastIndex = at;
    const word = WORD.exec(text)?.[0] ?? "";
    name += word;
    at += word.length;
    // Without brackets, only its length says where a placeholder ends.
    if (!bracketed && word.length === ID_LENGTH && (final || at < text.length) && classify(name, false, labels)) break;
    const joined = readPunctuation(text, at, JOINTS, final);
    if (joined === UNFINISHED) return unfinished(name);
    if (joined === NONE || word === "") break;
    name += "_";
    at = joined;
  }
  const end = bracketed ? readPunctuation(text, at, CLOSINGS, final) : at;
  if (end === UNFINISHED) return unfinished(name);
  // A backslash before only the opening bracket is the text's own, as in C:\Users\[PERSON_k3f9x2ab].
  const unpaired = text[start] === "\\" && text[at] !== "\\";
  const marker = end === NONE || unpaired ? undefined : classify(name, bracketed, labels);
  return marker ? { start, end, ...marker } : NONE;
}

/** Finds markers from `from` on. Unless the text is `final`, it stops where more text could finish a placeholder. */
export function findMarkers(text: string, labels: ReadonlySet<string>, from = 0, final = true): MarkerScan {
  const markers: Marker[] = [];
  START.lastIndex = from;
  while (START.test(text)) {
    const start = START.lastIndex - 1;
    const marker = readMarker(text, start, labels, final);
    if (marker === UNFINISHED) return { markers, settled: start };
    if (typeof marker === "number") continue;
    markers.push(marker);
    START.lastIndex = marker.end;
  }
  return { markers, settled: text.length };
}
