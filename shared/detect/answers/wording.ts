import type { Span } from "../../base/text.ts";
import { isName } from "../context/names.ts";
import { isCommonGivenName, isEverydayWord, isNameFirst } from "../known/everyday.ts";
import { fold } from "../languages/fold.ts";
import { isBorneName, isLikelyName, isUnknownWord } from "../languages/name-words.ts";
import { compile, EDGE, inAnyLanguage, lazily, phraseOfAny, streetWord } from "../languages/phrases.ts";

const MARKS = "[\\s,.!:;、。]";
const MOST_COURTESIES = 4;

const leadIn = lazily(() =>
  compile(`^${MARKS}*(?:${phraseOfAny("beforeAnswer")}${EDGE}(?!['.-]\\S)${MARKS}*){0,${MOST_COURTESIES}}`),
);
const tail = lazily(() => compile(`(?:${MARKS}{0,3}${EDGE}${phraseOfAny("afterAnswer")}){0,2}${MARKS}{0,9}$`));
const opening = lazily(() => compile(`(?:^|[\\n,.!:;/、。]|${EDGE}${phraseOfAny("beforeAnswer")})[ "'«“「\`]*$`));
const noAnswer = inAnyLanguage("noAnswer");

/** A stretch of a text without the words around an answer: `Odile` of `Sure, it's Odile, thanks`. */
export function bare(text: string, { start, end }: Span): Span {
  const folded = fold(text.slice(start, end));
  const lead = leadIn().exec(folded)?.[0].length ?? 0;
  return { start: start + lead, end: start + lead + folded.slice(lead).search(tail()) };
}

/** Whether an answer could start after this text, as it could after `it's` and not after `it fails on`. */
export const opensAnswer = (before: string): boolean => opening().test(fold(before));

/** `no`, `I forgot`, `why?` */
export const declines = (words: string): boolean => noAnswer().test(fold(words));

/** Whether a token is a word of the reply, given what follows it: `Thanks!`, `7:30`, or the `don` of `don't`. */
export function isWording(token: string, after: string): boolean {
  if (/^\d\d?(?::\d\d)+\??$/.test(token)) return true;
  const word = /^\p{L}+(?=[!?]*$)/u.exec(token)?.[0];
  if (word === undefined) return false;
  const { start, end } = bare(word, { start: 0, end: word.length });
  return start === end || isEverydayWord(word) || declines(word) || /^['’ ](?!and )\p{Ll}/u.test(after);
}

/** `No. 5` and the state `NE` decline nothing. */
const ABBREVIATION = /\b[Nn]o\.? ?\d|\p{Lu}{2}/gu;
/** A house number leads, or closes a few words: `14 Mill Rise`, `Am Lindenhof 4, Bonn`, but not `I have 2 of them`. */
const NUMBERED =
  /^\d{1,6}[A-Za-z]?,? |^(?:\S+ ){0,3}\p{Lu}\S*,? \d{1,5}(?:[A-Za-z]|[/-]\d{1,4})?(?:,|$| \d{4})|\d[号室栋楼]/u;

export const isGivenAsAddress = (value: string): boolean =>
  (NUMBERED.test(value) || (/\d/.test(value) && streetWord().test(fold(value)))) &&
  !declines(value.replace(ABBREVIATION, ""));

/** Han, kana, or Hangul that starts with a usual family name. */
const UNSPACED_NAME =
  /^(?:[\u3400-\u9fff々]{1,3}[ \u3000]?[\u3400-\u9fff々]{1,2}|[\u30a1-\u30fc \u3000]{3,16}|[\u3041-\u3093]{2,6}[ \u3000]?[\u3041-\u3093]{1,5}|(?:남궁|선우|황보|제갈|사공|독고|서문|[김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남심노하곽성차주우구민진엄채원천방현변염여추도소석설길연표탁]) ?[가-힣]{1,2})$/;
/** Words of Chinese grammar, which no name has. */
const HAN_GRAMMAR = /[的了是很我你您他她们在就都要去这那吗呢吧个些把被给让想]/;
const PARTICLE = /^(?:van|von|der|den|de[l]?|la|le|d[aio]|d[ao]s|bin|al|y|e)$/;
const MOST_NAME_WORDS = 5;

/** Whether words that were given for a name are one. Most short replies are not: `Sounds good`, `Go Ahead`. */
export function isGivenAsName(value: string): boolean {
  if (declines(value)) return false;
  if (/^[\u3041-\ud7a3]/.test(value)) return UNSPACED_NAME.test(value) && !HAN_GRAMMAR.test(value);
  const words = value.split(" ").filter((word) => !PARTICLE.test(word));
  if (words.length === 0 || words.length > MOST_NAME_WORDS || !isName(value)) return false;
  if (words.every((word) => /^\p{Lu}/u.test(word)))
    return words.some((word) => !isEverydayWord(word) || isNameFirst(word));
  if (/\p{Lu}/u.test(value.slice(1))) return false;
  // Without capitals to go by, it takes a known given name, or only words that are names or nothing else.
  if (isCommonGivenName(words[0]) && words.length <= 3 && !words.every(isEverydayWord)) return true;
  if (words.length > 1 && words.length <= 3 && words.every(isBorneName)) return true;
  return words.length <= 2 && words.every(isNameByItself);
}

/** Of a word in lower case. */
function isNameByItself(word: string): boolean {
  if (isLikelyName(word)) return true;
  if (word.length < 4) return false;
  return /^[a-z'-]+$/.test(word) ? !isEverydayWord(word) : isUnknownWord(word);
}
