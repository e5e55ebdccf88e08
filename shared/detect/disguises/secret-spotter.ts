import { isEverydayWord } from "../known/everyday.ts";
import type { Finding, FindingStream, Progress } from "../types.ts";
import { isLetter, SEED_LETTERS, type SecretForm, type SecretForms } from "./secret-forms.ts";
import { createUnmasker } from "./unmasker.ts";

// Reads a reply as its letters and digits alone, and follows each run of them that some form of a secret has too:
//
//     secret   Xk9-mQ2v7Lp
//     reply    It starts "X k 9 m Q", and ends with 2v7Lp.
//     runs                ---------                 -----

interface Letter {
  char: string;
  at: number;
  /** No letter stands right before it. */
  opens: boolean;
}

interface Run {
  form: SecretForm;
  /** Where it has come to in its form. */
  end: number;
  length: number;
}

/** Letters that are further apart are not one run. */
const LONGEST_GAP_CHARS = 10;
/** So many letters of a secret are not there by chance, whatever they spell. */
const TELLING_LETTERS = 12;
/** Fewer count if they are not plain words. */
const PIECE_LETTERS = 8;

const isWords = (text: string): boolean =>
  /^\p{Ll}+$/u.test(text) || (/^\p{Lu}\p{Ll}+$/u.test(text) && isEverydayWord(text.toLowerCase()));
const looksRandom = (text: string): boolean => /\p{L}\d+\p{L}|\d\p{L}+\d|\p{Ll}\p{Lu}+\p{Ll}+\p{Lu}/u.test(text);

/** What of a run gives a secret away, if anything. `closes` says that no letter stands right after it. */
function tellingPartOf(letters: Letter[], { letters: all, secret, kind }: SecretForm, closes: boolean): Letter[] {
  const isWhole = letters.length === all.length;
  if (kind === "whole" && !isWhole) return [];
  if (letters.length >= TELLING_LETTERS) return letters;
  const opening = letters.findIndex(({ opens }) => opens);
  const words =
    opening < 0 ? [] : letters.slice(opening, closes ? undefined : letters.findLastIndex(({ opens }) => opens));
  const text = words.map(({ char }) => char).join("");
  if (words.length === all.length) {
    // A password like "sunflower" is also a word, and "sun flower" is no disguise.
    const isPlain = text.toLowerCase() === secret && isWords(secret) && words.filter(({ opens }) => opens).length <= 2;
    return isPlain ? [] : words;
  }
  if (kind !== "own") return isWhole && all.length >= PIECE_LETTERS ? letters : [];
  if (words.length < SEED_LETTERS || isWords(text)) return [];
  return words.length >= Math.min(PIECE_LETTERS, Math.floor(all.length / 2)) || looksRandom(text) ? words : [];
}

/** Finds secrets that a model has seen, spelled out, encoded, reversed or in pieces. */
export class SecretSpotter implements FindingStream {
  readonly #forms: SecretForms;
  readonly #unmasker = createUnmasker();
  /** The latest, as far back as the longest run goes. */
  #letters: Letter[] = [];
  #runs: Run[] = [];
  #findings: Finding[] = [];
  #offset = 0;

  constructor(forms: SecretForms) {
    this.#forms = forms;
  }

  push(text: string): Progress {
    return this.#advance(text, false);
  }

  end(piece = ""): Progress {
    return this.#advance(piece, true);
  }

  #advance(piece: string, final: boolean): Progress {
    const { map } = this.#unmasker;
    const text = this.#unmasker.push(piece, final);
    for (let index = 0; index < text.length; index++, this.#offset++) {
      const gap = this.#offset - (this.#letters.at(-1)?.at ?? Number.NEGATIVE_INFINITY) - 1;
      if (gap > LONGEST_GAP_CHARS) this.#breakOff();
      if (isLetter(text[index])) this.#take({ char: text[index], at: this.#offset, opens: gap > 0 });
    }
    if (final) this.#breakOff();
    const held = this.#letters[0]?.at ?? this.#offset;
    const settled = map.start(held);
    map.forget(held);
    return { findings: this.#findings.splice(0), settled };
  }

  #take(letter: Letter): void {
    const char = letter.char.toLowerCase();
    this.#runs = this.#runs.filter((run) => {
      const goesOn = run.form.letters[run.end] === char;
      if (goesOn) [run.end, run.length] = [run.end + 1, run.length + 1];
      else this.#close(run, letter.opens);
      return goesOn;
    });
    const letters = this.#letters;
    letters.push(letter);
    const seed = letters
      .slice(-SEED_LETTERS)
      .map((each) => each.char)
      .join("")
      .toLowerCase();
    for (const [form, end] of seed.length === SEED_LETTERS ? this.#forms.placesOf(seed) : []) {
      if (!this.#runs.some((run) => run.form === form && run.end === end))
        this.#runs.push({ form, end, length: SEED_LETTERS });
    }
    const needed = this.#runs.reduce((most, { length }) => Math.max(most, length), SEED_LETTERS - 1);
    if (letters.length > needed) letters.splice(0, letters.length - needed);
  }

  #breakOff(): void {
    if (this.#letters.length === 0) return;
    for (const run of this.#runs) this.#close(run, true);
    [this.#runs, this.#letters] = [[], []];
  }

  #close({ form, length }: Run, closes: boolean): void {
    const part = tellingPartOf(this.#letters.slice(-length), form, closes);
    if (part.length === 0) return;
    const span = this.#unmasker.map.span({ start: part[0].at, end: part[part.length - 1].at + 1 });
    this.#findings.push({ ...span, type: "secret", rule: form.rule, confidence: 1 });
  }
}
