import { fileURLToPath } from "node:url";
import { type Row, readLines } from "../../labelled.ts";
import { alternatives } from "../grammar.ts";
import type { Random } from "../random.ts";

export interface Templates {
  /** From lines of the form `@name a|b|c`. */
  fillers: Record<string, string[]>;
  /** The other lines, under the `[heading]` that precedes them. */
  sections: Record<string, string[]>;
}

/** Fills `{name:argument}`, or gives nothing if there is no such slot. */
export type Fill = (name: string, args: string[]) => string | undefined;

export function readTemplates(...files: string[]): Templates {
  const { fillers, sections }: Templates = { fillers: {}, sections: {} };
  let section = "";
  for (const line of files.flatMap((file) =>
    readLines(fileURLToPath(new URL(`languages/${file}.txt`, import.meta.url))),
  )) {
    const filler = /^@(\w+) /.exec(line);
    if (filler) fillers[filler[1]] = [...(fillers[filler[1]] ?? []), ...alternatives(line, filler[0].length).options];
    else if (/^\[[a-z]+\]$/.test(line)) section = line.slice(1, -1);
    else sections[section] = [...(sections[section] ?? []), line];
  }
  return { fillers, sections };
}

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

/** Turns `⟦a name⟧` and `⟪an address⟫` into spans. */
export function toRow(marked: string): Row {
  const row: Row = { text: "", spans: [] };
  for (const [whole, name, address] of marked.matchAll(/⟦([^⟧]*)⟧|⟪([^⟫]*)⟫|[^⟦⟪]+/g)) {
    const start = row.text.length;
    row.text += name ?? address ?? whole;
    if (name ?? address) row.spans.push({ start, end: row.text.length, type: name ? "person" : "address" });
  }
  return row;
}
