import type { Span } from "../../base/text.ts";
import { isName } from "../context/names.ts";
import { fold } from "./fold.ts";
import { isBorneName, isFrequentWord, isLikelyName, isUnknownWord } from "./name-words.ts";
import { EDGE, perLanguage } from "./phrases.ts";
import { cueWord, type Setting } from "./setting.ts";

const WORD = "\\p{L}[a-zа-яß'-]{1,23}";
const BETWEEN_LABELS = `${WORD}(?: ${WORD}){0,2}?`;
const LABEL_BEFORE = perLanguage((phrase) => `(?<=${EDGE}${phrase("pairedLabel")} )(${BETWEEN_LABELS}),?\\s$`);
const LABEL_AFTER = perLanguage((phrase) => `^ (${BETWEEN_LABELS}),?\\s${phrase("pairedLabel")}(?= )`);
const OPEN_ENDED = /^ (\p{L}[\p{L}'-]{1,23})(?![\p{L}\d_:=(])(?: (\p{L}{2,24}))?/u;
const OPEN_ENDED_CHARS = 52;

const isPossible = (word: string): boolean => isBorneName(word) || (word.length > 2 && !isFrequentWord(word));

/** The name after a last label, which nothing closes: its first word, and a second if that is a name too. */
function nameFrom(text: string, at: number): Span | undefined {
  const [, first, second] = OPEN_ENDED.exec(text.slice(at, at + OPEN_ENDED_CHARS)) ?? [];
  if (!first) return undefined;
  const more = second && isLikelyName(second) ? second.length + 1 : 0;
  return { start: at + 1, end: at + 1 + first.length + more };
}

function pairAround({ text, cue, before, after }: Setting): (Span | undefined)[] {
  const earlier = LABEL_BEFORE(cue.language).exec(before);
  if (earlier) {
    const start = cue.start - earlier[0].length;
    return [{ start, end: start + earlier[1].length }, nameFrom(text, cue.end)];
  }
  const later = LABEL_AFTER(cue.language).exec(after);
  if (!later) return [];
  return [{ start: cue.end + 1, end: cue.end + 1 + later[1].length }, nameFrom(text, cue.end + later[0].length)];
}

/** The two parts of a name, typed with their labels and no colons: `nome marco cognome bianchi`. */
function labelledParts(setting: Setting): Span[] {
  const [first, second] = pairAround(setting);
  if (!first || !second) return [];
  const parts = [first, second].map(({ start, end }) => setting.text.slice(start, end));
  const words = parts.flatMap((part) => part.split(" "));
  const isSure = words.some(isLikelyName);
  return isSure && parts.every(isName) && words.every(isPossible) ? [first, second] : [];
}

const SIGN_OFF = perLanguage((phrase) => `^${phrase("signOff")}$`);
const THANKS = perLanguage((phrase) => `^${phrase("afterAnswer")}$`);
const LAST_WORD = /^(,? )(\p{L}{2,16})[ .!]{0,3}$/u;
/** Shorter ones are brands and units too, as in `lg oled` and `gr zucchero`. */
const PLAIN_SIGN_OFF_LETTERS = 4;

/** The one word that ends a message after its greeting: `lg anni`. */
function signature({ text, cue, before, after }: Setting): Span[] {
  const [, gap, word] = LAST_WORD.exec(text.slice(cue.end, cue.end + after.length)) ?? [];
  if (!word || /\d ?$/.test(before) || THANKS(cue.language).test(fold(word))) return [];
  const isPlain = cue.end - cue.start >= PLAIN_SIGN_OFF_LETTERS;
  const isSigned = isLikelyName(word) || (isPlain && isUnknownWord(word) && word.length < 9);
  const start = cue.end + gap.length;
  return isSigned && isName(word) ? [{ start, end: start + word.length }] : [];
}

/** Names that the words around them give away, though they have no capitals and no sentence. */
export const statedNames = (setting: Setting): Span[] =>
  SIGN_OFF(setting.cue.language).test(cueWord(setting)) ? signature(setting) : labelledParts(setting);
