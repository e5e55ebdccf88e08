import { execAt, type Span } from "../../base/text.ts";
import { PART_LABELS, placeholderOf } from "./placeholder.ts";

/** Something that Weir wrote in the place of a value, as a model may have respelled it. */
export interface Marker extends Span {
  kind: "placeholder" | "mask" | "redaction";
  /** In brackets, as Weir spells it. A placeholder's label is the text's, and only its id counts. */
  canonical: string;
  /** It could hardly be anything else, unlike `[email]` or `EMAIL_TEMPLATE`. */
  certain: boolean;
  /** How its punctuation is written, if not plainly. */
  encoding?: "percent" | "backslash" | "entity";
  /** It has no brackets. */
  bare?: true;
  /** It is a stand-in, which reads as a real value unless it is replaced. */
  standIn?: true;
  /** The model has written the stand-in in another format. */
  respelled?: boolean;
}

export interface MarkerScan {
  markers: Marker[];
  /** Where a marker may be starting that the text does not yet finish; otherwise the text's length. */
  settled: number;
}

/** Whether a placeholder stands for something. Only then is one with a changed label, or with none, taken for one. */
export type Knows = (placeholder: string) => boolean;

interface Scan {
  text: string;
  labels: ReadonlySet<string>;
  final: boolean;
  knows: Knows;
}

// Markdown, HTML, URLs and Chinese typography each have their own way to write the punctuation.
const OPENING = String.raw`(?:\\?\[|&#0?91;|&#x5b;|&lbrack;|&lsqb;|%5b|【|［)`;
const CLOSING = String.raw`(?:\\?\]|&#0?93;|&#x5d;|&rbrack;|&rsqb;|%5d|】|］)`;
const JOINT = String.raw`(?:\\?_|&#0?95;|&#x5f;|&lowbar;|%5f)`;
/** An escape that the text has not finished. */
const CUT_ESCAPE = String.raw`(?:\\|&#?\w{0,6}|%\w?)`;
const INSIDE = String.raw`(?:[\p{L}\d:-]|${JOINT})`;
const NAME = `${INSIDE}{1,80}(?:(?: |%20)${INSIDE}{1,24}){0,2}`;
const ID = String.raw`[a-z]\d[a-z\d]{6}`;

const START = /[[\\&%【［]|(?<![A-Z])[A-Z](?=[A-Z])|(?<![A-Za-z\d])[A-Za-z](?=\d|[A-Za-z\d]*(?:[_\\&%]|$))|[A-Z]$/g;
const BRACKETED = new RegExp(`${OPENING}(${NAME})${CLOSING}`, "iuy");
const OPEN_BRACKET = new RegExp(`(?:${OPENING}(?:${NAME}(?: |%20)?)?${CUT_ESCAPE}?|${CUT_ESCAPE})$`, "iuy");
const BARE = new RegExp(
  String.raw`((?:[a-z][a-z\d]{0,63}${JOINT}){0,6}?)(${ID})(?:${JOINT}(\d[a-z]))?(?=s?(?![a-z\d]))`,
  "iy",
);
const OPEN_WORD = /[\w\\&#;%]{1,120}$/y;
/** After `%20` or a written-out `\n`, a word begins. */
const SPACING = /%[\da-f]{2}|\\[nrt]/iy;
const JOINTS = new RegExp(JOINT, "gi");
const ENDS_IN_CUT_ESCAPE = new RegExp(`${CUT_ESCAPE}$`);
const ID_SO_FAR = String.raw`[a-z](?:\d(?:[a-z\d]{0,5}|[a-z\d]{6}(?:_(?:\d[a-z]?)?)?s?))?`;
const ENDS_IN_ID_SO_FAR = new RegExp(`(?:^|_)${ID_SO_FAR}$`, "i");
const LABEL_AND_ID = /^(?:(.*?)(_|[ :-]+))?([a-z\d]{8})(?:[_-](\d[a-z]))?$/i;
/** A model has dropped or doubled a few characters of an id, or added to it. */
const MISCOPIED = /^([A-Z][A-Z\d_]*)_(?=[a-z]\d|\d[a-z\d]*[a-z])[a-z\d]{5,12}(?:_[a-z\d]{1,2})?$/;
const CAPITALS = /^[A-Z][A-Z\d_]*$/;

const PLAIN_WORD = /^[A-Za-z][a-z]+$/;

const UNFINISHED = "unfinished";
type Reading = Marker[] | typeof UNFINISHED | undefined;

const isLabel = (label: string, labels: ReadonlySet<string>): boolean => labels.has(label) || PART_LABELS.has(label);

const squashed = (label: string): string => label.replaceAll("_", "");

const squashedByLabels = new WeakMap<ReadonlySet<string>, string>();

/** Without their underscores, as in `FirstName`, and between spaces, so that one search finds a label or its start. */
function squashedLabels(labels: ReadonlySet<string>): string {
  let all = squashedByLabels.get(labels);
  if (all === undefined) {
    all = squashed(["", ...labels, ...PART_LABELS.keys(), ""].join(" "));
    squashedByLabels.set(labels, all);
  }
  return all;
}

function encodingOf(written: string): Marker["encoding"] {
  if (written.includes("%")) return "percent";
  if (written.includes("&")) return "entity";
  return written.includes("\\") ? "backslash" : undefined;
}

function classify(name: string, { labels, knows }: Scan): Omit<Marker, keyof Span> | undefined {
  const upper = name.toUpperCase();
  if (/^\w+_REDACTED$/.test(name)) return { kind: "redaction", canonical: `[${upper}]`, certain: true };
  if (labels.has(upper)) return { kind: "mask", canonical: `[${upper}]`, certain: name === upper };
  const [, written = "", joint, id, mark] = LABEL_AND_ID.exec(name) ?? [];
  if (id === undefined) {
    const isMiscopied = isLabel(MISCOPIED.exec(name)?.[1] ?? "", labels);
    return isMiscopied ? { kind: "placeholder", canonical: `[${name}]`, certain: true } : undefined;
  }
  const label = written.toUpperCase().replace(/[ :-]+/g, "_");
  const canonical = placeholderOf(label, (mark ? `${id}_${mark}` : id).toLowerCase());
  if (isLabel(label, labels) && joint === "_") {
    const certain = /^[a-z]\d/i.test(id) || `[${name}]` === canonical;
    return { kind: "placeholder", canonical, certain };
  }
  // In `[Write to PERSON_k3f9x2ab]` the brackets and the first words are the text's own.
  const isPhrase =
    written.includes(" ") && !isLabel(label, labels) && (joint === "_" || written !== written.toUpperCase());
  return !isPhrase && knows(canonical) ? { kind: "placeholder", canonical, certain: true } : undefined;
}

function readBracketed(scan: Scan, start: number): Reading {
  const { text, final } = scan;
  const match = execAt(BRACKETED, text, start);
  if (!match) return !final && execAt(OPEN_BRACKET, text, start) ? UNFINISHED : undefined;
  // A backslash before only the opening bracket is the text's own, as in C:\Users\[PERSON_k3f9x2ab].
  if (text[start] === "\\" && !match[0].endsWith("\\]")) return undefined;
  const end = start + match[0].length;
  const marker = classify(match[1].replace(JOINTS, "_").replaceAll("%20", " "), scan);
  if (marker) return [{ start, end, ...marker, encoding: encodingOf(match[0]) }];

  // [FIRST_NAME_k3f9x2ab SURNAME_p8c1m0zz] has one pair of brackets for both.
  const words = match[1].split(" ");
  let at = start + match[0].indexOf(match[1]);
  const markers = words.flatMap((word, index): Marker[] => {
    const found = words.length > 1 ? classify(word, scan) : undefined;
    const span = { start: index === 0 ? start : at, end: index === words.length - 1 ? end : at + word.length };
    at += word.length + 1;
    return found?.kind === "placeholder" && found.certain ? [{ ...span, ...found }] : [];
  });
  return markers.length === words.length ? markers : undefined;
}

function mayGrowIntoPlaceholder(tail: string, labels: ReadonlySet<string>): boolean {
  // Nearly every piece of a stream ends in such a word.
  if (PLAIN_WORD.test(tail)) return squashedLabels(labels).includes(` ${tail.toUpperCase()}`);
  const name = tail.replace(JOINTS, "_").replace(ENDS_IN_CUT_ESCAPE, "");
  const id = ENDS_IN_ID_SO_FAR.exec(name);
  const label = name.slice(0, id?.index);
  if (label === "" || CAPITALS.test(label)) return true;
  const all = squashedLabels(labels);
  if (id && all.includes(` ${squashed(label.toUpperCase())} `)) return true;
  return all.includes(` ${squashed(name.toUpperCase())}`);
}

function readBare({ text, labels, final, knows }: Scan, start: number): Reading {
  const tail = final ? undefined : execAt(OPEN_WORD, text, start)?.[0];
  if (tail !== undefined && mayGrowIntoPlaceholder(tail, labels)) return UNFINISHED;
  const match = execAt(BARE, text, start);
  if (!match) return undefined;
  const [written, prefix, id, mark] = match;
  const label = prefix.replace(JOINTS, "_").slice(0, -1);
  const upper = label.toUpperCase();
  const placeholder = (label: string, id: string): string => placeholderOf(label, id.toLowerCase());
  const found = { start, end: start + written.length, kind: "placeholder", certain: true, bare: true } as const;
  const canonical = placeholder(upper, mark ? `${id}_${mark}` : id);
  const marker = { ...found, canonical, encoding: encodingOf(written) };
  if (isLabel(upper, labels)) return label === upper || knows(canonical) ? [marker] : undefined;
  // MY_PERSON_k3f9x2ab holds a placeholder, which is found when its own label is reached.
  const endsInLabel = [...upper.matchAll(/_/g)].some(({ index }) => isLabel(upper.slice(index + 1), labels));
  const mayBeLabel =
    label === "" || squashedLabels(labels).includes(` ${upper} `) || (CAPITALS.test(label) && !endsInLabel);
  return mayBeLabel && knows(canonical) ? [marker] : undefined;
}

function readMarker(scan: Scan, start: number): Reading {
  const { text } = scan;
  if (/[A-Za-z]/.test(text[start])) return readBare(scan, start);
  const bracketed = readBracketed(scan, start);
  if (bracketed) return bracketed;
  const next = start + (execAt(SPACING, text, start)?.[0].length ?? 0);
  if (next === start) return undefined;
  return next === text.length && !scan.final ? UNFINISHED : readBare(scan, next);
}

/** Finds markers from `from` on. Unless the text is `final`, it stops where more text could finish a placeholder. */
export function findMarkers(
  text: string,
  labels: ReadonlySet<string>,
  from = 0,
  final = true,
  knows: Knows = () => false,
): MarkerScan {
  const scan = { text, labels, final, knows };
  const markers: Marker[] = [];
  for (let found = execAt(START, text, from); found; ) {
    const read = readMarker(scan, found.index);
    if (read === UNFINISHED) return { markers, settled: found.index };
    if (read) markers.push(...read);
    found = execAt(START, text, read?.at(-1)?.end ?? found.index + 1);
  }
  return { markers, settled: text.length };
}
