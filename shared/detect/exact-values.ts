import { Buffer } from "node:buffer";
import { Refusal } from "../base/refusal.ts";
import { LiteralSet } from "../patterns/literal-set.ts";
import { Meter } from "../patterns/meter.ts";
import type { Match, Search } from "../patterns/search.ts";
import { WordSearch } from "../patterns/word-search.ts";
import { WordSet } from "../patterns/word-set.ts";
import type { WordList } from "./rule-schema.ts";
import type { Finding } from "./types.ts";

/** A shorter secret turns up by chance inside words and encoded data, so it is found only as a whole word. */
const MIN_ENCODED_CHARS = 6;
/** Each character takes 120 to 250 bytes, over all the forms in which a secret can be written. */
const MAX_SECRET_CHARS = 40_000;
const WORD_CONFIDENCE = 0.9;

/** The characters that depend on these bytes alone, for each place in a group of three at which they can start. */
function base64Forms(bytes: Buffer): string[] {
  return [0, 1, 2].flatMap((offset) => {
    const encoded = Buffer.concat([Buffer.alloc(offset), bytes]).toString("base64");
    const from = Math.ceil((offset * 4) / 3);
    const forms = [encoded.slice(from, Math.floor(((offset + bytes.length) * 4) / 3)), encoded.slice(from)];
    return [...forms, ...forms.map((form) => form.replaceAll("+", "-").replaceAll("/", "_"))];
  });
}

export function writtenForms(secret: string): string[] {
  if (secret.length < MIN_ENCODED_CHARS) return secret === "" ? [] : [secret];
  const bytes = Buffer.from(secret);
  const hex = bytes.toString("hex");
  const percent = encodeURIComponent(bytes.toString());
  const escaped = [JSON.stringify(secret).slice(1, -1), percent, percent.replaceAll("%20", "+")];
  return [...new Set([secret, ...escaped, hex, hex.toUpperCase(), ...base64Forms(bytes)])];
}

type Kind = Omit<Finding, "start" | "end">;

/** Fixed strings, and what a match of each means. */
export interface ExactValues {
  literals: { find(text: string): Match[]; stream(): Search };
  /** By the index that a match reports. */
  kinds: Kind[];
}

export function compileSecrets(secrets: readonly string[]): (ExactValues & { literals: LiteralSet })[] {
  if (secrets.reduce((sum, secret) => sum + secret.length, 0) > MAX_SECRET_CHARS) {
    const cause = `The credentials that the policy names have over ${MAX_SECRET_CHARS} characters in all.`;
    throw new Refusal("misconfigured", `${cause} Name fewer; private keys are found without being named.`);
  }
  const forms = secrets.flatMap((secret) =>
    writtenForms(secret).map((text) => ({ text, index: 0, wholeWord: secret.length < MIN_ENCODED_CHARS })),
  );
  const kinds = [{ type: "secret", rule: "credential", confidence: 1 }];
  return forms.length === 0 ? [] : [{ literals: new LiteralSet(forms), kinds }];
}

/** Word lists that treat case alike. One pass finds them all, and their words are not kept. */
export class WordLists {
  readonly #words: WordSet;
  readonly #kinds: Kind[];
  readonly #meter = new Meter("word lists", "shorten the entries that repeat one word or character many times");

  constructor(lists: readonly WordList[], ignoreCase: boolean) {
    const words = lists.map((list) => list.words);
    this.#words = new WordSet(words, ignoreCase);
    this.#kinds = lists.map(({ type, id }) => ({ type, rule: id, confidence: WORD_CONFIDENCE }));
  }

  get bytes(): number {
    return this.#words.bytes;
  }

  /** A search of the lists of some types, unless there are none. */
  of(isWanted: (type: string) => boolean): ExactValues[] {
    const kinds = this.#kinds;
    const groups = kinds.map(({ type }) => (isWanted(type) ? kinds.findIndex((kind) => kind.type === type) : -1));
    if (groups.every((group) => group < 0)) return [];
    const stream = (): Search => new WordSearch(this.#words, groups, this.#meter);
    const find = (text: string): Match[] => {
      const matches: Match[] = [];
      stream().push(text, true, matches);
      return matches;
    };
    return [{ literals: { find, stream }, kinds }];
  }
}

export function compileWordLists(lists: readonly WordList[]): WordLists[] {
  return [true, false].flatMap((ignoreCase) => {
    const alike = lists.filter(({ caseSensitive }) => !caseSensitive === ignoreCase);
    return alike.length === 0 ? [] : new WordLists(alike, ignoreCase);
  });
}
