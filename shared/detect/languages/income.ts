import { gapBetween, isInDoubt, sentenceBefore } from "./claims.ts";
import { fold } from "./fold.ts";
import { EDGE, perLanguage } from "./phrases.ts";
import { cueWord, type Setting } from "./setting.ts";
import { after, before, CURRENCY, gapOf, type Value } from "./values.ts";

const SCALE =
  "(?:[kк]|mil|mila|tys(?:iecy|iace|\\.)?|тыс[а-я]*\\.?|тыщ[а-я]?|т\\.? ?р\\.?|млн|миллион[а-я]*)(?![a-zа-я])";
/** As in `1억 2천만` and `1万2千`. */
const MYRIADS = "[천백千万만억]{1,2}(?: ?\\d{1,4}[천백千万만]{1,2}){0,2}";
const FIGURES = `(?<!\\d[.,]?)(?:r?[$€£¥] ?)?\\d+(?:[., ]\\d{3}){0,3}(?:[.,]\\d\\d?)?(?:[-~]\\d{1,6})?(?: ?(?:${SCALE}|${MYRIADS}))?`;
const NO_DATE = "(?![\\d%年月日년월일]|[.,/-]\\d)";

const amount = (numberWord: string): string =>
  `(?:${FIGURES}|${EDGE}${numberWord}(?: ?${numberWord}){0,7}${EDGE})(?: ?(?:${CURRENCY}))?${NO_DATE}`;
const AMOUNT_AFTER = perLanguage((phrase) => `^(${gapOf(32)})(${amount(phrase("numberWord"))})`);
/** `980 Euro Rente`, and the languages whose verb comes last. */
const AMOUNT_BEFORE = perLanguage((phrase) => `(${amount(phrase("numberWord"))})((?: ?${phrase("payLink")}){0,2} ?)$`);

/** A bare number is pay only if it is too large for a count and is no year. */
const PAY = new RegExp(
  `${CURRENCY}|\\d ?(?:${SCALE})|[万만억]|[\\d이삼사오육칠팔구][천백]|mil|tausend|duizend|tysi|тыс|тыщ|^(?!(?:19|20)\\d\\d$)\\d+[., ]?\\d{3}`,
);
/** Each language has its exceptions: `2000 netto`, or `월급 320`, which leaves out the unit. */
const BARE_PAY = perLanguage((phrase) => `^${phrase("barePay")}`);
const BARE_PAY_CHARS = 16;

const AFTER_PAY = perLanguage((phrase) => `^${phrase("afterPay")}$`);
const SOMEONE = perLanguage((phrase) => `${EDGE}${phrase("someone")}${EDGE}`);
const VAGUE_INCOME = perLanguage((phrase) => `^${phrase("vagueIncome")}$`);
const PERIOD = perLanguage((phrase) => `^(?:[^.!?\\n]|\\.\\d){0,40}?${EDGE}${phrase("period")}${EDGE}`);
/** How far before the cue a period may stand: `한 달에 250만원 벌어요`. */
const PERIOD_CHARS = 20;
const VAGUE_GAP_CHARS = 16;
/** A new clause, or the word for an order or a bill, parts the cue from a sum. */
const OTHER_SUM = perLanguage((phrase) => `[,、] ?\\S+ \\S+ \\S|${EDGE}${phrase("otherNumber")}${EDGE}`);

/** Whether the cue is about the pay of somebody in particular. `cobro 40 €` may be a charge, unless `al mes` follows. */
function isSomeonesPay(setting: Setting, word: string, gap: string): boolean {
  const { language } = setting.cue;
  const sentence = sentenceBefore(setting);
  if (VAGUE_INCOME(language).test(word)) {
    const isRegular = PERIOD(language).test(setting.after) || PERIOD(language).test(sentence.slice(-PERIOD_CHARS));
    if (!isRegular || gap.length > VAGUE_GAP_CHARS) return false;
  }
  const words = sentence + word + setting.after.split(" ", 3).join(" ");
  const isPersonal = SOMEONE(language).test(words) || gapBetween(setting.person, setting, sentence) !== undefined;
  return isPersonal && !isInDoubt(sentence + word + gap, language);
}

export function income(setting: Setting): Value | undefined {
  const { text, cue } = setting;
  const word = cueWord(setting);
  const later = AFTER_PAY(cue.language).test(word) ? [] : after(setting, AMOUNT_AFTER(cue.language));
  return [...later, ...before(setting, AMOUNT_BEFORE(cue.language))].find(
    ({ folded, start, gap }) =>
      (PAY.test(folded) || BARE_PAY(cue.language).test(fold(text.slice(start, start + BARE_PAY_CHARS)))) &&
      !OTHER_SUM(cue.language).test(gap) &&
      isSomeonesPay(setting, word, gap),
  );
}
