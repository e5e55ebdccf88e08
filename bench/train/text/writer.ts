import type { Row } from "../../labelled.ts";
import type { Random } from "../random.ts";
import { agreeParticles, decline, feminine, isCase } from "./inflect.ts";
import { expand, type Fill, readTemplates, type Templates, toRow, withBreaks } from "./templates.ts";

export const WRITTEN: readonly string[] = "en zh de fr es pt it nl pl ru ja ko".split(" ");

const UNSPACED = ["zh", "ja", "ko"];
const DECLINED = ["pl", "ru"];
const LATIN = WRITTEN.filter((language) => language !== "ru" && !UNSPACED.includes(language));

/** More values for a language's slots, which are drawn on half the time. */
export interface Extra {
  given?: string[];
  family?: string[];
  streets?: string[];
  towns?: string[];
}

/** Model-labelled text. Honorifics and particles lie outside a name, and an address is one span. */
export interface Writer {
  named(): Row;
  addressed(): Row;
  /** Text with no person and no address, but much that looks like one. */
  plain(): Row;
  address(): Row;
}

const templates = new Map<string, Templates>();

function templatesOf(language: string): Templates {
  const found = templates.get(language) ?? readTemplates(`languages/${language}.txt`, "languages/common.txt");
  templates.set(language, found);
  return found;
}

/** The slots of a language: its fillers, names such as `{full}` and `{last:f:dat}`, `{address}` and `{block}`. */
function slotsOf(language: string, random: Random, extra: Extra): Fill {
  const { fillers } = templatesOf(language);
  const declined = DECLINED.includes(language);
  const write = (template: string): string => expand(template, fill, random);
  const abroad = (template: string): string => expand(template, slotsOf(random.pick(LATIN), random, {}), random);
  const draw = (filler: string, more: string[] = []): string =>
    more.length > 0 && random.chance(0.5) ? random.pick(more) : write(random.pick(fillers[filler]));

  const name = (parts: string[], args: string[]): string => {
    if (args.length === 0 && random.chance(LATIN.includes(language) ? 0.15 : 0.03))
      return abroad(parts.map((part) => (part === "family" ? "{surname}" : "{forename}")).join(" "));
    const female = args.includes("f") || (!args.includes("m") && random.chance(0.5));
    // The extra names have no gender, so where it matters the ending has to tell.
    const given = declined ? extra.given?.filter((each) => /[aая]$/.test(each) === female) : extra.given;
    const words = parts.map((part) => {
      const family = part === "family";
      const word = family
        ? draw("family", extra.family)
        : part === "father"
          ? draw("father") + (female ? "на" : "ич")
          : draw(female ? "female" : "male", given);
      return declined ? decline(family && female ? feminine(word) : word, args.find(isCase), { female, family }) : word;
    });
    return words.join(UNSPACED.includes(language) && !random.chance(language === "ja" ? 0.3 : 0.02) ? "" : " ");
  };
  const full = (args: string[]): string => name(draw("order").split(" "), args);
  const place = (filler: string): string => `⟪${random.chance(0.08) ? abroad(`{${filler}}`) : draw(filler)}⟫`;

  const slots: Record<string, (args: string[]) => string> = {
    forename: (args) => name(["given"], args),
    surname: (args) => name(["family"], args),
    first: (args) => `⟦${name(["given"], args)}⟧`,
    last: (args) => `⟦${name(["family"], args)}⟧`,
    polite: (args) => `⟦${name(["given", "father"], args)}⟧`,
    full: (args) => `⟦${random.chance(0.03) ? full(args).toUpperCase() : full(args)}⟧`,
    who: (args) => slots[random.chance(0.65) ? "full" : "first"](args),
    street: () => draw("street", extra.streets),
    town: () => draw("town", extra.towns),
    address: () => place(random.chance(0.25) ? "short" : "inline"),
    block: () => place("lines"),
  };
  const fill: Fill = (slot, args) => slots[slot]?.(args) ?? (fillers[slot] && draw(slot));
  return fill;
}

/** As people type in a hurry: in lower case, without accents, or with two letters swapped. */
function roughen(text: string, random: Random): string {
  let rough = random.chance(0.18) ? text.toLowerCase() : text;
  if (random.chance(0.05)) rough = rough.replace(/[À-ž]/g, (letter) => letter.normalize("NFD")[0]);
  if (random.chance(0.15)) rough = rough.replace(/[.。]$/, "");
  if (!random.chance(0.06)) return rough;
  const at = random.below(rough.length);
  return rough.slice(0, at) + rough.slice(at).replace(/([a-zа-я])([a-zа-я])/, "$2$1");
}

export function writerOf(language: string, random: Random, extra: Extra = {}): Writer {
  const { sections } = templatesOf(language);
  const fill = slotsOf(language, random, extra);
  const write = (template: string): Row => {
    const text = withBreaks(expand(template, fill, random));
    return toRow(roughen(agreeParticles(text), random));
  };
  return {
    named: () => write(random.pick(sections.named)),
    addressed: () => write(random.pick(sections.addressed)),
    plain: () => write(random.pick(sections.plain)),
    address: () => write(random.chance(0.3) ? "{block}" : "{address}"),
  };
}

/** Everyday sentences with no person, in languages that have no pack. */
export const otherLanguages = (random: Random): Row[] =>
  readTemplates("languages/other.txt").sections.plain.map((line) => toRow(expand(line, () => undefined, random)));
