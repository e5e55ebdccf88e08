/** A set from words separated by white space. */
export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** `dbPassword2`, `DB_PASSWORD_2` and `db-password-2` all give db, password, 2. */
export const splitWords = (text: string): string[] =>
  (text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? []).map((word) => word.toLowerCase());

export const countDigits = (text: string): number => text.replace(/\D/g, "").length;

const LONGEST_WORD_CHARS = 24;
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
