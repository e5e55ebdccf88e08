// Tells where each language begins. Every common word or character votes for the languages that use it. A language
// gains a lead by votes that the current one misses, and loses it the other way round; with enough, it takes over
// from the start of the sentence in which its lead began.
import { type Characters, MARGIN } from "./characters.ts";
import { hashLetters } from "./letters.ts";
import { lexiconOf } from "./lexicon.ts";
import { readModel } from "./model-file.ts";
import { type PackedTable, Table } from "./table.ts";
import { frequencyOf } from "./traits.ts";
import { PADDING, SMALL, type Stretch, TITLE, type Words } from "./words.ts";

export interface PackedLanguages {
  /** The first is assumed where nothing shows. The last of `spaced` stands for all languages that have no pack. */
  spaced: string[];
  unspaced: string[];
  /** By a word's hash, its ending or a character's unit: a bit for each language that uses it. */
  signs: PackedTable;
}

interface Ballot {
  /** The first token from `from` that might not be in the assumed language, or `to`. */
  nextStrange(from: number, to: number): number;
  signAt(token: number): number;
  /** A capitalised or unknown word says less, as it may be a name. */
  isWeak(token: number): boolean;
  beginsSentence(token: number): boolean;
}

const OPENING_TOKENS = 24;
const HOME_VOTES = 2;
const TAKES_OVER = 10;
const TAKES_SENTENCE = 5;
const SENTENCE_REACH_TOKENS = 16;
/** On the lexicon's scale of frequency. */
const PLAINLY_ENGLISH = 5;
const MOST_UNKNOWN_SHARE = 0.4;
const SENTENCE_END = /[\n!?。！？]|\. /;

const ENDING_LETTERS = 4;

/** What the signs of a word's last letters are kept under. */
export const endingKeyOf = (text: string, start: number, end: number): number =>
  end - start > ENDING_LETTERS ? hashLetters(text, end - ENDING_LETTERS, end, ENDING_LETTERS) : 0;

let known: { spaced: string[]; unspaced: string[]; signs: Table } | undefined;

function languages(): NonNullable<typeof known> {
  if (known) return known;
  const packed = readModel<PackedLanguages>("languages");
  known = { ...packed, signs: new Table(packed.signs) };
  return known;
}

function votesOf(ballot: Ballot, token: number, sign: number): number {
  const others = sign & (sign - 1);
  const votes = others === 0 ? 4 : (others & (others - 1)) === 0 ? 3 : 2;
  return ballot.isWeak(token) ? votes >> 1 : votes;
}

const leads = new Int32Array(32);
const leadStarts = new Int32Array(32);

function openingLanguage(ballot: Ballot, count: number, from: number, to: number): number {
  const end = Math.min(to, from + OPENING_TOKENS);
  let token = ballot.nextStrange(from, end);
  while (token < end && (ballot.signAt(token) === 0 || (ballot.signAt(token) & 1) === 1))
    token = ballot.nextStrange(token + 1, end);
  if (token === end) return 0;
  leads.fill(0)[0] = HOME_VOTES;
  for (token = from; token < end; token++) {
    const sign = ballot.signAt(token);
    const votes = votesOf(ballot, token, sign);
    for (let language = 0; language < count; language++) leads[language] += votes * ((sign >> language) & 1);
  }
  let best = 0;
  for (let language = 1; language < count; language++) if (leads[language] > leads[best]) best = language;
  return best;
}

/** A short sentence has too few votes to take over, but enough if they began with it and it ends here. */
const winsSentence = (ballot: Ballot, language: number, token: number, to: number): boolean =>
  leads[language] >= TAKES_SENTENCE &&
  (token + 1 === to || ballot.beginsSentence(token + 1)) &&
  (ballot.beginsSentence(leadStarts[language]) || ballot.beginsSentence(leadStarts[language] - 1));

function divide(ballot: Ballot, names: string[], from: number, to: number): Stretch[] {
  let current = openingLanguage(ballot, names.length, from, to);
  const stretches = [{ language: names[current], from, to }];
  let isContested = false;
  for (let token = from; token < to; token++) {
    if (current === 0 && !isContested) token = ballot.nextStrange(token, to);
    const sign = token < to ? ballot.signAt(token) : 0;
    const own = (sign >> current) & 1;
    if (!isContested && (sign === 0 || own === 1)) continue;
    if (!isContested) leads.fill(0);
    const votes = votesOf(ballot, token, sign);
    let best = current;
    for (let language = 0; language < names.length; language++) {
      if (leads[language] === 0) leadStarts[language] = token;
      leads[language] = Math.max(0, leads[language] + votes * (((sign >> language) & 1) - own));
      if (leads[language] > leads[best]) best = language;
    }
    isContested = best !== current;
    if (leads[best] < TAKES_OVER && !winsSentence(ballot, best, token, to)) continue;
    isContested = false;
    const last = stretches[stretches.length - 1];
    let start = leadStarts[best];
    while (start > last.from && !ballot.beginsSentence(start) && leadStarts[best] - start < SENTENCE_REACH_TOKENS)
      start--;
    last.to = start > last.from && !ballot.beginsSentence(start) ? leadStarts[best] : start;
    current = best;
    stretches.push({ language: names[best], from: last.to, to });
  }
  return stretches.length === 1 ? stretches : stretches.filter((stretch) => stretch.to > stretch.from);
}

class WordBallot implements Ballot {
  readonly #words: Words;
  readonly #signs = languages().signs;
  readonly #notEnglish = (1 << languages().spaced.length) - 2;

  constructor(words: Words) {
    this.#words = words;
  }

  nextStrange(from: number, to: number): number {
    const { english, shapes } = this.#words;
    let word = from;
    while (word < to && (frequencyOf(english[word]) >= PLAINLY_ENGLISH || shapes[word] > TITLE)) word++;
    return word;
  }

  signAt(word: number): number {
    const { hashes, english, shapes, text, starts, ends } = this.#words;
    const sign = this.#signs.get(hashes[word]);
    if (sign !== 0 || english[word] !== 0) return sign;
    // A rare word is known by its first letter that English lacks, and by its ending.
    let at = starts[word];
    while (at < ends[word] && text.charCodeAt(at) < 0x80) at++;
    const byLetter = (at < ends[word] && this.#signs.get(text.charCodeAt(at))) || 0;
    const byEnding =
      shapes[word] === SMALL || word === PADDING ? this.#signs.get(endingKeyOf(text, starts[word], ends[word])) : 0;
    const byBoth = byLetter & byEnding;
    return byBoth || byLetter || byEnding || (shapes[word] === SMALL ? this.#notEnglish : 0);
  }

  isWeak(word: number): boolean {
    const words = this.#words;
    return words.shapes[word] === SMALL ? this.#signs.get(words.hashes[word]) === 0 : word > PADDING;
  }

  beginsSentence(word: number): boolean {
    const { text, starts, ends } = this.#words;
    return this.#words.lengthOf(word - 1) > 2 && SENTENCE_END.test(text.slice(ends[word - 1], starts[word]));
  }
}

class CharacterBallot implements Ballot {
  readonly #text: string;
  readonly #isPlainlyChinese: boolean;
  readonly #signs = languages().signs;

  constructor(text: string) {
    this.#text = text;
    this.#isPlainlyChinese = text.length > 2 * OPENING_TOKENS && !/[\u3041-\u30fa\uac00-\ud7a3]/.test(text);
  }

  nextStrange(from: number, to: number): number {
    return this.#isPlainlyChinese ? to : from;
  }

  signAt(at: number): number {
    const unit = this.#text.charCodeAt(at - MARGIN);
    return unit > 0x3004 ? this.#signs.get(unit) : 0;
  }

  isWeak(): boolean {
    return false;
  }

  beginsSentence(at: number): boolean {
    return SENTENCE_END.test(this.#text.slice(Math.max(0, at - MARGIN - 2), at - MARGIN));
  }
}

/** Languages share short words, so one whose lexicon lacks many of the other words has only been taken for its kin. */
function isMistaken({ shapes, hashes, english }: Words, { language, from, to }: Stretch): boolean {
  const lexicon = lexiconOf(language).words;
  let [small, unknown] = [0, 0];
  for (let word = from; word < Math.min(to, from + 2 * OPENING_TOKENS); word++) {
    if (shapes[word] !== SMALL) continue;
    small++;
    if (frequencyOf(english[word]) < PLAINLY_ENGLISH && lexicon.get(hashes[word]) === 0) unknown++;
  }
  return unknown >= 2 && unknown > small * MOST_UNKNOWN_SHARE;
}

export function divideWords(words: Words): Stretch[] {
  const { spaced } = languages();
  const stretches = divide(new WordBallot(words), spaced, PADDING, words.end);
  for (const stretch of stretches)
    if (stretch.language !== spaced[0] && isMistaken(words, stretch)) stretch.language = spaced[spaced.length - 1];
  return stretches;
}

export const divideCharacters = ({ text, end }: Characters): Stretch[] =>
  divide(new CharacterBallot(text), languages().unspaced, MARGIN, end);
