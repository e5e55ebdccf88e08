import { FNV_START, fnv, fnvStep } from "../../base/fnv.ts";
import { matchesOf } from "../../base/text.ts";
import { KEY_PHRASES } from "../context/key-words.ts";
import { fold } from "../languages/fold.ts";
import { PACKS } from "../languages/packs.ts";
import { inAnyLanguage, lazily, wholeWords } from "../languages/phrases.ts";
import { ASKED_KINDS, type AskedKind } from "../types.ts";

/** A question further from the end of a message than this is not what the next one answers. */
export const CLOSING_CHARS = 1200;

const SENTENCE = /(?:[^.!?。\n]|\.(?=\S)|(?<=\b\d|e\.g|\bnr)\.)+[.!?。]?/g;
const LIST_ITEM = /^\s*(?:[-*•・]|\d[.)、])/;
const WORD = /[a-zа-яß]+/g;
const UNSPACED_RUN = /[\u3041-\ud7a3]+/g;
const LONGEST_LABEL_WORDS = 5;
const LONGEST_UNSPACED_LABEL = 8;
/** Hiding one of these by mistake costs the most, since a tool does not get it back. */
const SECRETS: readonly string[] = ["password", "word_password", "pin"];

const request = inAnyLanguage("request");
const offer = inAnyLanguage("offer");

/** A bare `name` may be a file's or a product's. */
type Named = AskedKind | "name";
type Mention = [at: number, kind: Named];

const labels = lazily(() => {
  const kinds = new Map<string, Named>();
  for (const [written, phrases] of KEY_PHRASES) {
    const kind = (written === "street" ? "address" : written) as Named;
    if (kind === "name" || ASKED_KINDS.includes(kind))
      for (const phrase of phrases) kinds.set(fold(phrase).replaceAll(" ", ""), kind);
  }
  return kinds;
});

/** Small enough for the engine to keep as an integer. */
const short = (hash: number): number => hash >> 2;

/** The hash of every start of a label. Most words are none, and are passed over without building a string. */
const labelStarts = lazily(() => {
  const starts = new Set<number>();
  for (const label of labels().keys()) {
    for (let at = 0, hash = FNV_START; at < label.length; at++) {
      hash = fnvStep(hash, label.charCodeAt(at));
      starts.add(short(hash));
    }
  }
  return starts;
});

const wordingsOf = (kind: AskedKind): string[] => PACKS.flatMap(({ questions }) => questions?.[kind] ?? []);

/** Most questions have none, which one search tells. */
const anyWording = lazily(() => wholeWords(ASKED_KINDS.flatMap(wordingsOf).join("|")));

const wordings = lazily(() =>
  ASKED_KINDS.flatMap((kind) => {
    const sources = wordingsOf(kind);
    return sources.length > 0 ? { kind, pattern: wholeWords(sources.join("|")) } : [];
  }),
);

/** The labels that runs of up to `most` pieces spell. A piece is a word, or a character where words have no spaces. */
function spelled(pieces: readonly string[], most: number, offsetOf: (index: number) => number): Mention[] {
  const found: Mention[] = [];
  const starts = labelStarts();
  for (let first = 0; first < pieces.length; first++) {
    let [joined, hash] = ["", FNV_START];
    for (let next = first; next < Math.min(first + most, pieces.length); next++) {
      hash = fnv(pieces[next], hash);
      if (!starts.has(short(hash))) break;
      joined += pieces[next];
      const kind = joined.length > 1 ? labels().get(joined) : undefined;
      if (kind) found.push([offsetOf(first), kind]);
    }
  }
  return found;
}

function namedIn(sentence: string): Named[] {
  const words = matchesOf(WORD, sentence.replaceAll("'s ", "   "));
  const found = spelled(
    words.map((match) => match[0]),
    LONGEST_LABEL_WORDS,
    (index) => words[index].index,
  );
  for (const { 0: run, index: start } of matchesOf(UNSPACED_RUN, sentence))
    found.push(...spelled([...run], LONGEST_UNSPACED_LABEL, (index) => start + index));
  for (const { kind, pattern } of anyWording().test(sentence) ? wordings() : []) {
    const at = sentence.search(pattern);
    if (at >= 0) found.push([at, kind]);
  }
  const kinds = found.sort(([a], [b]) => a - b).map(([, kind]) => kind);
  return kinds.some((kind) => SECRETS.includes(kind)) && offer().test(sentence)
    ? kinds.filter((kind) => !SECRETS.includes(kind))
    : kinds;
}

/** What the end of a message asks for, in order. A list counts if the line that leads up to it does. */
export function askedIn(message: string): AskedKind[] {
  const named = new Set<Named>();
  let asks = false;
  for (const written of fold(message.slice(-CLOSING_CHARS)).match(SENTENCE) ?? []) {
    const sentence = written.replaceAll("**", "").trim();
    if (sentence === "") continue;
    asks = (asks && LIST_ITEM.test(sentence)) || /[?:]$/.test(sentence) || request().test(sentence);
    if (asks) for (const kind of namedIn(sentence.replace(LIST_ITEM, "").trim())) named.add(kind);
  }
  if (named.size === 1) named.delete("name");
  return [...new Set([...named].map((kind) => (kind === "name" ? "person" : kind)))];
}
