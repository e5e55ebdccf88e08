// Makes more text from labelled text, so that the sentence is learned and not the names in it.
import type { Labelled, Row } from "../labelled.ts";
import type { Random } from "./random.ts";

export const textOf = ({ text }: Row, { start, end }: Labelled): string => text.slice(start, end);

export const valuesOf = (rows: Row[], type: string): string[] => [
  ...new Set(rows.flatMap((row) => row.spans.filter((span) => span.type === type).map((span) => textOf(row, span)))),
];

export const capitalise = (word: string): string => word[0].toUpperCase() + word.slice(1).toLowerCase();

/** Changes case only where that keeps every offset. */
export function recase<Kind extends Row>(row: Kind, change: (text: string) => string): Kind {
  const text = change(row.text);
  return text.length === row.text.length ? { ...row, text } : row;
}

export const openWithCapital = (row: Row): Row => recase(row, (text) => text.charAt(0).toUpperCase() + text.slice(1));

/** Now and then in lower case, in capitals, or with capitals as in a heading. */
export function varyCase<Kind extends Row>(row: Kind, lowerChance: number, random: Random): Kind {
  if (random.chance(lowerChance)) return recase(row, (text) => text.toLowerCase());
  if (random.chance(0.03)) return recase(row, (text) => text.replace(/(?<= )\p{Ll}{4,}/gu, capitalise));
  return random.chance(0.015) ? recase(row, (text) => text.toUpperCase()) : row;
}

const PARTICLES = "van |van der |von |de |de la |da |dos |di |del |le |al-|el-|bin |ter |O'|O’|D'|Mc".split("|");

/** The name with an initial, or a particle, which are the parts most easily left in view. */
export function withSmallParts(name: string, random: Random): string {
  const [given, surname] = [name.slice(0, name.indexOf(" ") + 1), name.slice(name.lastIndexOf(" ") + 1)];
  const alphabet = /\p{Script=Cyrillic}/u.test(name) ? "АБВГДЕИКЛМНОПРСТЮ" : "ABCDEFGHIJKLMNOPRSTWZ";
  const initial = (): string => `${random.pick([...alphabet])}.${random.chance(0.85) ? " " : ""}`;
  const before = [
    initial(),
    initial() + initial(),
    given + initial(),
    ...(alphabet.startsWith("A") ? times(3, () => given + random.pick(PARTICLES)) : []),
  ];
  return random.pick(before) + surname;
}

/** The same text with other values in its spans. Spans that overlap an earlier one are dropped. */
export function swap(row: Row, other: (value: string, type: string) => string): Row {
  const swapped: Row = { text: "", spans: [] };
  let at = 0;
  for (const span of row.spans.toSorted((one, next) => one.start - next.start)) {
    if (span.start < at) continue;
    const value = textOf(row, span);
    const next = other(value, span.type);
    swapped.text += row.text.slice(at, span.start);
    const start = swapped.text.length;
    swapped.text += /\p{Ll}/u.test(value) && value === value.toLowerCase() ? next.toLowerCase() : next;
    swapped.spans.push({ start, end: swapped.text.length, type: span.type });
    at = span.end;
  }
  swapped.text += row.text.slice(at);
  return swapped;
}

/** The text with a name in place of one pronoun, which gives names many more natural surroundings. */
export function namePronoun(row: Row, pronouns: RegExp, name: () => string, random: Random): Row[] {
  const found = [...row.text.matchAll(pronouns)].filter(
    ({ index }) => !row.spans.some(({ start, end }) => start <= index && index < end),
  );
  if (found.length === 0) return [];
  const { 0: pronoun, index } = random.pick(found);
  const chosen = name();
  const move = (at: number): number => (at > index ? at + chosen.length - pronoun.length : at);
  const moved = row.spans.map(({ start, end, type }) => ({ start: move(start), end: move(end), type }));
  const text = row.text.slice(0, index) + chosen + row.text.slice(index + pronoun.length);
  return [{ text, spans: [...moved, { start: index, end: index + chosen.length, type: "person" }] }];
}

const LEADS = "-|*|#|##|1.|>|NOTE:|IMPORTANT:|Error:|Info:|PS:".split("|");

/** The text from a later word on, so that any word may be met with a capital at the start of a sentence. */
export function startLater({ text, spans }: Row, random: Random): Row[] {
  const limit = Math.min(text.length - 12, ...spans.map(({ start }) => start));
  const starts = [...text.slice(0, Math.max(0, limit)).matchAll(/(?<= )\p{Ll}{4}/gu)];
  if (starts.length === 0) return [];
  const { index } = random.pick(starts);
  const moved = spans.map(({ start, end, type }) => ({ start: start - index, end: end - index, type }));
  const rest = openWithCapital({ text: text.slice(index), spans: moved });
  return [random.chance(0.25) ? join([{ text: random.pick(LEADS), spans: [] }, rest], " ") : rest];
}

/** A few words or characters from text with no names, as a short reply, a label or a string in code might be. */
export function fragment({ text }: Row, separator: string, random: Random): Row {
  const pieces = text.replace(/[.,!?。，]/g, "").split(separator);
  const first = random.below(pieces.length);
  return { text: pieces.slice(first, first + 1 + random.below(3)).join(separator), spans: [] };
}

/** A few words as a program's translated message, as it is left when the code around it is cut out. */
export function asMessage(row: Row, random: Random): Row {
  const pieces = times(1 + random.below(3), () => {
    const words = fragment(row, " ", random);
    return `${(random.chance(0.6) ? openWithCapital(words) : words).text}${random.pick(["", "", ".", ":\\n%s", ": %s", " %d"])}`;
  });
  const quote = random.pick(['"', "'"]);
  return { text: quote + pieces.join(random.pick([`${quote};\n${quote}`, "\\n"])) + quote, spans: [] };
}

export function join(rows: Row[], separator: string): Row {
  const joined: Row = { text: "", spans: [] };
  for (const { text, spans } of rows) {
    const offset = joined.text === "" ? 0 : joined.text.length + separator.length;
    joined.spans.push(...spans.map(({ start, end, type }) => ({ start: start + offset, end: end + offset, type })));
    joined.text += (offset === 0 ? "" : separator) + text;
  }
  return joined;
}

export const times = <Item>(count: number, make: () => Item): Item[] => Array.from({ length: count }, make);
