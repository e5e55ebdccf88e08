import { hashLetters, unitAt } from "./letters.ts";
import { ranksOf } from "./traits.ts";
import { PADDING, SMALL, TITLE, type Words } from "./words.ts";

/** The end of "don't", whose beginning is no name. */
const NOT_HASH = hashLetters("t");

function isGluedLeft(words: Words, word: number): boolean {
  const start = words.starts[word];
  const isSmall = words.shapes[word] === SMALL;
  const touches = word > PADDING && words.ends[word - 1] === start - 1;
  switch (String.fromCharCode(unitAt(words.text, start - 1))) {
    case "$":
    case "\\":
    case "%":
    case "`":
      return true;
    case "_":
    case "@":
      return touches || isSmall;
    case ".":
      // Except "J.Smith", "Dr.Smith" and "well...Smith".
      return touches ? words.lengthOf(word - 1) > 3 || !words.isCapitalised(word - 1) : words.text[start - 2] !== ".";
    case "/":
      // Except "Ana/Bo" and "w/Ana".
      return isSmall || (words.shapes[word - 1] !== TITLE && words.lengthOf(word - 1) !== 1);
    case "-":
    case "<":
    case "{":
    case "&":
      return isSmall && !(touches && ranksOf(words.traits[word - 1]) !== 0);
    default:
      return false;
  }
}

function isGluedRight(words: Words, word: number): boolean {
  const end = words.ends[word];
  const isSmall = words.shapes[word] === SMALL;
  const touches = word + 1 < words.end && words.starts[word + 1] === end + 1;
  if (words.hashes[word + 1] === NOT_HASH && /^ ?['’] ?$/.test(words.text.slice(end, words.starts[word + 1])))
    return true;
  const touchesSmall = touches && words.shapes[word + 1] === SMALL;
  switch (String.fromCharCode(unitAt(words.text, end))) {
    case "=":
    case "@":
      return true;
    case "_":
      return touches || isSmall;
    case ".":
      return touchesSmall;
    case "(":
    case "[":
    case "/":
      return isSmall || touchesSmall;
    default:
      return false;
  }
}

/** Whether the word is a piece of an identifier, path, URL, email address or call. */
export const isInCode = (words: Words, word: number): boolean => isGluedLeft(words, word) || isGluedRight(words, word);

const CODE_MARKS = new Uint8Array(0x80);
for (const mark of "_=;{}[]<>`$\\(") CODE_MARKS[mark.charCodeAt(0)] = 1;

/** How many of the nearest words end or begin as they do in code, from 0 to 4. */
export function codeLikeness(words: Words, word: number): number {
  const { text, starts, ends } = words;
  let count = 0;
  for (let near = Math.max(PADDING, word - 5); near < Math.min(words.end - 1, word + 5); near++) {
    const mark = text.charCodeAt(ends[near]);
    const gap = starts[near + 1] - ends[near];
    const next = mark === 0x20 && gap > 2 ? text.charCodeAt(ends[near] + 1) : mark;
    if (gap > 5 || (next < 0x80 && CODE_MARKS[next] === 1)) count++;
  }
  return Math.min(count, 4);
}
