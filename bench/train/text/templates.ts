import { fileURLToPath } from "node:url";
import { type Row, readLines } from "../../labelled.ts";
import type { Random } from "../random.ts";

/** From lines of the form `@name a|b|c`. */
export type Fillers = Record<string, string[]>;

export interface Templates {
  fillers: Fillers;
  /** The other lines, under the `[heading]` that precedes them. */
  sections: Record<string, string[]>;
}

/** Fills `{name:argument}`, or gives nothing if there is no such slot. */
export type Fill = (name: string, args: string[]) => string | undefined;

export type Slots = Record<string, () => string>;

/** The lines of a file in this folder. */
export const readText = (file: string): string[] => readLines(fileURLToPath(new URL(file, import.meta.url)));

/** The alternatives of `a|b{c|d}`, and where they end: at the end of the source, or at a brace that closes nothing. */
function alternatives(source: string, from: number): { options: string[]; end: number } {
  const options = [""];
  let depth = 0;
  let end = from;
  for (; end < source.length; end++) {
    const character = source[end];
    if (character === "{") depth++;
    if (character === "}" && depth-- === 0) break;
    if (character === "|" && depth === 0) options.push("");
    else options[options.length - 1] += character;
  }
  return { options, end };
}

export function readTemplates(...files: string[]): Templates {
  const { fillers, sections }: Templates = { fillers: {}, sections: {} };
  let section = "";
  for (const line of files.flatMap(readText)) {
    const filler = /^@(\w+) /.exec(line);
    if (filler) fillers[filler[1]] = [...(fillers[filler[1]] ?? []), ...alternatives(line, filler[0].length).options];
    else if (/^\[[a-z]+\]$/.test(line)) section = line.slice(1, -1);
    else sections[section] = [...(sections[section] ?? []), line];
  }
  return { fillers, sections };
}

export const readFillers = (file: string): Fillers => readTemplates(file).fillers;

/** `{a|b}` is a choice, `{slot}` is filled, `{###}` is a number and `{@@}` two capitals. Other braces are text. */
export function expand(template: string, fill: Fill, random: Random): string {
  const open = template.indexOf("{");
  if (open < 0) return template;
  const { options, end } = alternatives(template, open + 1);

  const inside = (): string => {
    if (options.length > 1) return expand(random.pick(options), fill, random);
    const [only] = options;
    if (/^#+$/.test(only)) return [...only].map((_, at) => (at ? random.below(10) : 1 + random.below(9))).join("");
    if (/^@+$/.test(only)) return [...only].map(() => random.pick([..."ABCDEGHJKLMNPRSTVWXZ"])).join("");
    if (!/^[a-z]+(?::[a-z]+)*$/.test(only)) return `{${expand(only, fill, random)}}`;
    const [name, ...args] = only.split(":");
    const filled = fill(name, args);
    if (filled === undefined) throw new Error(`No slot is called "${name}" in: ${template}`);
    return filled;
  };
  return template.slice(0, open) + inside() + expand(template.slice(end + 1), fill, random);
}

/** Expands templates whose slots take no arguments. A slot comes before a filler of the same name. */
export function expanderOf(fillers: Fillers, slots: Slots, random: Random): (template: string) => string {
  const fill: Fill = (name) => slots[name]?.() ?? (fillers[name] && expand(random.pick(fillers[name]), fill, random));
  return (template) => expand(template, fill, random);
}

export const person = (name: string): string => `⟦${name}⟧`;

/** A template is one line, so it spells its line breaks and tabs. */
export const withBreaks = (text: string): string => text.replaceAll("\\n", "\n").replaceAll("\\t", "\t");

/** Turns `⟦a name⟧` and `⟪an address⟫` into spans. */
export function toRow(marked: string): Row {
  const row: Row = { text: "", spans: [] };
  for (const [whole, name, address] of withBreaks(marked).matchAll(/⟦([^⟧]*)⟧|⟪([^⟫]*)⟫|[^⟦⟪]+/g)) {
    const start = row.text.length;
    row.text += name ?? address ?? whole;
    if (name ?? address) row.spans.push({ start, end: row.text.length, type: name ? "person" : "address" });
  }
  return row;
}
