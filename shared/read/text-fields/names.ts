import { literally } from "../../base/escapes.ts";
import type { Span } from "../../base/text.ts";

/** A value in a text, with the key or heading that it stands under. */
export interface NamedValue extends Span {
  name: string;
}

/** Takes a value of the field that is being read. */
export type Take = (value: Span) => void;

/** Databases change a heading's case, and reports write `Password hash` for `password_hash`. */
export const spelled = (name: string): string =>
  name
    .trim()
    .toLowerCase()
    .replace(/[ _-]+/g, "_");

/** Finds these names in any spelling, as whole words. One may follow a `\n` that is written out. */
export function patternOf(names: readonly string[]): RegExp {
  const spellings = names
    .toSorted((a, b) => b.length - a.length)
    .map((name) => spelled(name).split("_").map(literally).join(String.raw`(?:[ _-]|\\_){1,3}`));
  return new RegExp(String.raw`(?<!(?<!\\(?=[nt]))[\w-])(?:${spellings.join("|")})(?![\w-])`, "gi");
}

const NEAR_CHARS = 200;

/** What stands on each side of a name in its line, as far as it can tell what the name is. */
export function sidesOf(text: string, { start, end }: Span): [before: string, after: string] {
  const before = text.slice(Math.max(0, start - NEAR_CHARS), start);
  return [before.slice(before.lastIndexOf("\n") + 1), text.slice(end, end + NEAR_CHARS).split(/\r?\n/, 1)[0]];
}
