import { fileURLToPath } from "node:url";
import { type Row, readLines } from "../labelled.ts";
import type { Random } from "./random.ts";

export type Slots = Record<string, () => string>;

const NAME_START = "\u0001";
const NAME_END = "\u0002";

/** Marks text as a person's name. */
export const person = (name: string): string => NAME_START + name + NAME_END;

export const readText = (file: string): string[] => readLines(fileURLToPath(new URL(`text/${file}`, import.meta.url)));

/** The alternatives of `a|b{c|d}`, and where they end: at the end of the source, or at a brace that closes nothing. */
export function alternatives(source: string, from: number): { options: string[]; end: number } {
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

/** Reads lines of the form `@name a|b|c`. */
export function readFillers(file: string): Record<string, string[]> {
  const fillers: Record<string, string[]> = {};
  for (const line of readText(file)) {
    const name = line.slice(1, line.indexOf(" "));
    fillers[name] = [...(fillers[name] ?? []), ...alternatives(line, name.length + 2).options];
  }
  return fillers;
}

/** Writes labelled text from templates, where `{slot}` is filled and `{a|b}` is a choice. Other braces are text. */
export class Grammar {
  readonly #slots: Map<string, () => string>;
  readonly #random: Random;

  constructor(fillers: Record<string, string[]>, slots: Slots, random: Random) {
    const picks = Object.entries(fillers).map(
      ([name, items]) => [name, () => this.expand(random.pick(items))] as const,
    );
    this.#slots = new Map([...picks, ...Object.entries(slots)]);
    this.#random = random;
  }

  expand(template: string): string {
    const open = template.indexOf("{");
    if (open < 0) return template;
    const { options, end } = alternatives(template, open + 1);
    const option = this.#random.pick(options);
    // Among words, "name" or "first" is a word; it is a slot only where every choice is one, or a phrase.
    const slot = options.every((each) => this.#slots.has(each) || /[^a-z]|^$/.test(each)) && this.#slots.get(option);
    if (end === template.length || (options.length === 1 && !slot))
      return template.slice(0, open + 1) + this.expand(template.slice(open + 1));
    return template.slice(0, open) + (slot ? slot() : this.expand(option)) + this.expand(template.slice(end + 1));
  }

  write(template: string): Row {
    return unmark(this.expand(template).replaceAll("\\n", "\n").replaceAll("\\t", "\t"));
  }
}

/** Turns marked names into spans. */
function unmark(marked: string): Row {
  const [head, ...parts] = marked.split(NAME_START);
  const row: Row = { text: head, spans: [] };
  for (const part of parts) {
    row.spans.push({ start: row.text.length, end: row.text.length + part.indexOf(NAME_END), type: "person" });
    row.text += part.replace(NAME_END, "");
  }
  return row;
}
