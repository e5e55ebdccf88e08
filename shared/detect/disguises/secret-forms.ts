import { Buffer } from "node:buffer";
import { HASH_SEED, HashTable, hashStep } from "../../base/hash-table.ts";
import { writtenForms } from "../exact-values.ts";

/** One way to write a secret, as its letters and digits in lower case. */
export interface SecretForm {
  letters: string;
  secret: string;
  rule: string;
  /** Only the secret's own letters, forwards or backwards, tell something in short pieces. Some forms have to be whole. */
  kind: "own" | "encoded" | "whole";
}

/** So many letters in a row start a match. */
export const SEED_LETTERS = 4;
/** A longer form is filed in stretches of this length. */
const FORM_LETTERS = 4096;
/** Keys of one vendor start alike, and hex repeats itself. A match then starts a few letters later. */
const MAX_PLACES_PER_SEED = 8;
const SPOKEN_DIGITS = ["zero one two three four five six seven eight nine".split(" "), [..."零一二三四五六七八九"]];

export const isLetter = (char: string): boolean => /[\p{L}\p{N}]/u.test(char);

const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();

function hashOf(letters: string, at: number): number {
  let hash = HASH_SEED;
  for (let index = at; index < at + SEED_LETTERS; index++) hash = hashStep(hash, letters.charCodeAt(index));
  return hash;
}

/** The forms of the secrets that a model has seen. Case, spaces, dashes and other punctuation make no new form. */
export class SecretForms {
  readonly #secrets = new Set<string>();
  readonly #forms: SecretForm[] = [];
  readonly #seeds = new HashTable();
  #letters = 0;

  get bytes(): number {
    return this.#seeds.bytes + 2 * this.#letters;
  }

  add(secret: string, rule: string): void {
    if (this.#secrets.has(secret)) return;
    this.#secrets.add(secret);
    const bytes = Buffer.from(secret);
    const forms: [SecretForm["kind"], string[]][] = [
      ["own", [secret, [...secret].reverse().join("")]],
      [
        "encoded",
        [
          ...writtenForms(secret),
          bytes.toString("base64"),
          bytes.toString("hex"),
          bytes.toString("hex").replace(/../g, "0x$&"),
        ],
      ],
      ["whole", SPOKEN_DIGITS.map((words) => secret.replace(/\d/g, (digit) => words[Number(digit)]))],
    ];
    const filed = new Set<string>();
    for (const [kind, texts] of forms) {
      for (const all of texts.map(lettersOf).filter((letters) => !filed.has(letters) && filed.add(letters))) {
        for (let at = 0; at < all.length; at += FORM_LETTERS - 1)
          this.#file({ letters: all.slice(at, at + FORM_LETTERS), secret, rule, kind: at > 0 ? "encoded" : kind });
      }
    }
  }

  /** Each form that has these letters, and where they end in it. */
  placesOf(seed: string): [form: SecretForm, end: number][] {
    const places: [SecretForm, number][] = [];
    this.#seeds.find(hashOf(seed, 0), (place) => {
      const [form, at] = [this.#forms[Math.floor(place / FORM_LETTERS)], place % FORM_LETTERS];
      if (form.letters.startsWith(seed, at)) places.push([form, at + SEED_LETTERS]);
      return false;
    });
    return places;
  }

  #file(form: SecretForm): void {
    const first = (this.#forms.push(form) - 1) * FORM_LETTERS;
    const { letters } = form;
    this.#letters += letters.length;
    for (let at = 0; at + SEED_LETTERS <= letters.length; at++) {
      if (this.placesOf(letters.slice(at, at + SEED_LETTERS)).length < MAX_PLACES_PER_SEED)
        this.#seeds.add(hashOf(letters, at), first + at);
    }
  }
}
