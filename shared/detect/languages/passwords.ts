import { isCalendar } from "../identifiers/numbers.ts";
import { isStandIn } from "../secrets/stand-ins.ts";
import { isStatedPassword } from "../secrets/values.ts";
import { isJumble } from "../secrets/words.ts";
import { fold } from "./fold.ts";
import { EDGE, perLanguage } from "./phrases.ts";
import { REACH_CHARS, type Setting } from "./setting.ts";
import { after, type Value } from "./values.ts";

const PASSWORD_AFTER = perLanguage(
  (phrase) =>
    `^((?:(?: [^\\s\\d.,!?]{1,20}){0,4}? ${phrase("equals")}${EDGE}:?|["'*]{0,2} ?[:=—-]|[はがを는은가를이:]{1,2}、?)? ?["'«„“「]?)` +
    "((?:[!#-&(-+\\--_a-~ßа-я]){4,64}|(?=[!-~]{8}))",
);

const TOKEN = /^[!-~]{8,128}(?<![.,"'])(?=[.,"']?(?![!-~]))/;

const REMARK = perLanguage((phrase) => `^${phrase("remark")}$`);
const OWNER = perLanguage((phrase) => `${EDGE}${phrase("someone")}${EDGE}(?: \\S+){1,4}$`);
const OTHER_SCRIPT = /[\u0400-\ud7a3]/;
const CLAUSE_END = /^["'»“”」]?(?:[.,!。、\r\n]|$| ?[\u3041-\ud7a3])/;

/**
 * Letters alone, at the end of a clause. Latin ones amid another script are no word of the sentence. Any others must be
 * somebody's own, and no remark: `mein Passwort ist Sonnenblume`, but not `ist abgelaufen`.
 */
function isChosenWord({ text, cue, before }: Setting, start: number, value: string): boolean {
  const end = start + value.length;
  if (!/^\p{L}{5,}$/u.test(value) || !CLAUSE_END.test(text.slice(end, end + 3)) || isStandIn(value)) return false;
  const [name, gap] = [text.slice(cue.start, cue.end), text.slice(cue.end, start)];
  if (OTHER_SCRIPT.test(name) && !OTHER_SCRIPT.test(value)) return /^[^:=]{1,8}$/.test(gap);
  const isStated = /^ (?:\p{L}+:?|[—-]) ["'«„“]?$/u.test(gap) && OWNER(cue.language).test(before + fold(name));
  return isStated && !REMARK(cue.language).test(fold(value));
}

const PASSWORD_BEFORE = perLanguage(
  (phrase) => `(?<![^\\s"'«„“])([!#-&(-~]{4,64})["'»“”]? ${phrase("equals")}(?: \\p{L}{1,3})? ${phrase("someone")} $`,
);

/** `Tulp!2291 ist mein Passwort` */
function namedAfterwards({ text, cue, before }: Setting): Value | undefined {
  const match = PASSWORD_BEFORE(cue.language).exec(before);
  if (!match) return undefined;
  const start = cue.start - before.length + match.index;
  const end = start + match[1].length;
  return /[a-z]/.test(match[1]) && isStatedPassword(text.slice(start, end)) ? { start, end } : undefined;
}

export const password = (setting: Setting): Value | undefined => statedAfter(setting) ?? namedAfterwards(setting);

function statedAfter(setting: Setting): Value | undefined {
  const [found] = after(setting, PASSWORD_AFTER(setting.cue.language));
  if (!found) return undefined;
  const token = TOKEN.exec(setting.text.slice(found.start, found.start + REACH_CHARS))?.[0];
  if (token && isJumble(token) && !/["']$/.test(found.gap))
    return { start: found.start, end: found.start + token.length };
  const value = setting.text.slice(found.start, found.end).replace(/[.:;)]+$/, "");
  const isMeasure = /^\d+-\d+$|^\d+-?\p{Ll}{5,}$/u.test(value) || isCalendar(value);
  // The check knows Latin letters only.
  const isPassword =
    !isMeasure &&
    (isStatedPassword(value.replace(/[\u0400-\u04ff]/g, "x")) || isChosenWord(setting, found.start, value));
  return isPassword ? { start: found.start, end: found.start + value.length } : undefined;
}
