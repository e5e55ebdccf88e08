/** A set from words separated by white space. */
export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** `dbPassword2`, `DB_PASSWORD_2` and `db-password-2` all give db, password, 2. */
export const splitWords = (text: string): string[] =>
  (text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? []).map((word) => word.toLowerCase());

export const countDigits = (text: string): number => text.replace(/\D/g, "").length;

const LONGEST_WORD_CHARS = 32;
const UNSPEAKABLE =
  /^[^aeiouy]+$|[^aeiouy]{6}|q[^ul]|j[^aeious]|[vz][^aeiouylzr]|[^aeiounr]x|[^aeioubdnr]j|[^aeiocns]q/;
const ABBREVIATIONS = wordSet(`
  a i an as at be by db do id if in is it js my no of ok on or pw to ts ui up us v
  cfg css ctx html http https jwt md msg pwd rsa sdk sql src ssh ssl str tls tmp xml`);

const isWord = (word: string): boolean =>
  ABBREVIATIONS.has(word) || (word.length >= 3 && word.length <= LONGEST_WORD_CHARS && !UNSPEAKABLE.test(word));

const WORD_SHARE = 0.8;
const MEAN_WORD_CHARS = 3.5;

/**
 * Tells what a person named (`hub_download_v2`, `getAccessToken`) from what a machine drew. Entropy cannot: at these
 * lengths a name has as many bits per character as a hexadecimal key.
 */
export function readsAsWords(text: string): boolean {
  let total = 0;
  let spoken = 0;
  let pieces = 0;
  let numbers = 0;
  for (const word of splitWords(text)) {
    total += word.length;
    if (word[0] <= "9") numbers++;
    else if (isWord(word)) spoken += word.length;
    pieces++;
  }
  // Separators vouch for short words: a random string changes case every two or three characters, but has few of them.
  const separators = text.replace(/[^_. -]/g, "").length;
  const isLongEnough = total + separators >= pieces * MEAN_WORD_CHARS;
  return numbers <= 2 && spoken >= total * WORD_SHARE && isLongEnough;
}

const LONGEST_NAME_WORD_CHARS = 14;

/** Stricter, for what already has the form of a vendor's key: several words, of ordinary length, visibly joined. */
export function readsAsName(text: string): boolean {
  if (/^[a-z]+_[A-Z]+(?:_[a-z]{2,12}){2,}$/.test(text)) return true;
  if (!readsAsWords(text) || /[a-z]\d+[a-z]{2}|[A-Z]{4}[a-z]/.test(text)) return false;
  const words = splitWords(text).filter((word) => word[0] > "9");
  const isJoined = /[_. -].*[_. -]|^[^A-Z]*(?:[A-Z][a-z]{2,}\d?){3,}$/.test(text);
  return isJoined && words.length >= 3 && words.every((word) => word.length <= LONGEST_NAME_WORD_CHARS);
}

/** Letters and then a number that is no size or version of an algorithm: `mapleLamp25`, not `ripemd160`. */
export const endsInChosenNumber = (text: string): boolean =>
  /^[A-Za-z]{7,}(?!(?:16|32|64|128|160|192|224|256|384|512|1024|2048|4096)\D?$)\d{2,4}[A-Za-z!]?$/.test(text);

const MIN_SCRAMBLED_CHARS = 10;
const SCRAMBLED_PIECE_CHARS = 3;

/** Changes between capitals, small letters and digits as often as a generated password, whatever its punctuation. */
export function isScrambled(text: string): boolean {
  if (text.length < MIN_SCRAMBLED_CHARS || !/[a-z]/.test(text) || !/[A-Z].*[A-Z]/.test(text)) return false;
  if (text.split("_").length > 2 + text.length / 10) return false;
  const pieces = splitWords(text);
  const spoken = pieces.filter((piece) => piece.length > SCRAMBLED_PIECE_CHARS && isWord(piece));
  return spoken.join("").length * 2 < pieces.join("").length;
}

/** A variable, call, type or placeholder, however oddly it is named: `$(dbPw2)`, `Vec<U8x2>`, `[SECRET_k3f9x2ab]`. */
const BRACKETED_NAME =
  /^[$&*]?[\w.:]*[(<[][\w.:$&*()<>[\]-]*[)>\]]$|^\$\w+$|^\$?\{+[\w.:-]*\}*$|[$#%{]\{[\w.]{4}|%\(\w{3,}\)[sd]|\{[\w.:-]{4,}\}|_[a-z]\d[a-z\d]{6}(?![A-Za-z\d])|_REDACTED/;

/** Has symbols that code seldom puts inside a word, and changes kind of character every two or three. */
const isStrewn = (text: string): boolean =>
  text.length >= MIN_SCRAMBLED_CHARS &&
  /.[!#%@^]/.test(text) &&
  /[a-z].*[A-Z\d]|[A-Z\d].*[a-z]/.test(text) &&
  !/%(?:\(\w+\))?[sd]\b/.test(text) &&
  (text.match(/[a-z]+|[A-Z]+|\d+|./g)?.length ?? 0) * 2 >= text.length;

/** Drawn from letters, digits and symbols alike, so that its brackets and `$` mean nothing. */
export const isGenerated = (text: string): boolean =>
  /[!#$%&()*<>@[\]^{}]/.test(text) &&
  !/\s|\.\.\.|\*{3}|\..*\./.test(text) &&
  !BRACKETED_NAME.test(text) &&
  (isScrambled(text) || isStrewn(text));

/** Wholly a variable, a placeholder or a format, where random characters would leave something over. */
const TEMPLATE =
  /^[$#%@]?[({<[]+[\w.:-]+[)}>\]]+[a-z]?$|[$#]\{\w|%\(\w{3,}\)[sd]|<\/[a-z]+>|\(\w{2,}\|\w{2,}\)|_[a-z]\d[a-z\d]{6}(?![A-Za-z\d])|_REDACTED|\*{3}|:\/\//;

/** `z.string().min(8)`, `row[3]` */
const CALLS = /^[&*!]?[\w$.:>-]+(?:[([][\w$.,]*[)\]][\w.?]*)+;?$/;
/** An attribute, or the end of a string or a line with more after it: `x7","next`, `x7\nUser`. */
const RUNS_ON = /^[a-z:-]{3,}=["']|["'][,:] ?["'[{]|["'][)}\]]+[,;)}\]]*$|\\r\\n|\\n(?:$|\\n|[A-Z]?[a-z]{3})/;
/** `Option<&str>)` */
const GENERIC_TYPE = /^&?[A-Z][a-z]+(?:<[&\w:[\]<]+[\]>]+)[)\];]*$/;

/**
 * For where a sentence has said that a password comes, so that code is not expected: it has symbols, changes kind of
 * character every three at least, and is not mostly words.
 */
export function isJumble(text: string): boolean {
  if (
    !/[^\w.,:/-]/.test(text) ||
    !/[A-Za-z].*[A-Za-z]/.test(text) ||
    (text.length < MIN_SCRAMBLED_CHARS && !/[a-z].*[A-Z]|[A-Z].*[a-z]/.test(text)) ||
    RUNS_ON.test(text) ||
    TEMPLATE.test(text) ||
    CALLS.test(text) ||
    GENERIC_TYPE.test(text)
  )
    return false;
  const runs = text.match(/[A-Z]?[a-z]+|[A-Z]+|\d+|./g) ?? [];
  const spoken = runs.filter((run) => /^[A-Za-z]{4}/.test(run) && isWord(run.toLowerCase()));
  return runs.length * 3 >= text.length && spoken.join("").length * 2 < text.length;
}
