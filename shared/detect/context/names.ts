import { isTranslatedLabel } from "../languages/translations.ts";
import { isOnlyLabel } from "../tagger/labels.ts";
import { isTitleOfThing } from "../tagger/listed-names.ts";
import { wordSet, wordsOf } from "./key-words.ts";

/** Words of types, empty answers and buttons. A value that has no other words is not one. */
const EMPTY_WORDS = wordSet(`
  string str text varchar char int integer number float bool boolean object array list dict any type value
  null none nil undefined unknown true false yes no n a tbd todo empty redacted hidden known
  first last middle full street line user customer patient
  asc desc submit cancel continue save next search reset`);

/** Words of prompts, descriptions and other labels. None of them is part of a value. */
const FORM_WORDS = wordSet(`
  name names firstname lastname surname username description optional required example placeholder
  your enter please must should invalid missing provided specified applicable not
  address email phone mobile dob date birth gender ssn`);

const FIRM_WORDS = wordSet(`
  inc llc ltd gmbh corp corporation company group team support service services department bank hotel restaurant
  hospital clinic university school store shop plan bot admin system test api app server and of for with from the`);

const CHINESE_FORM_WORDS = /^(?:无|没有|未知|不详|必填|选填)$|姓名|名字|名称|字符|用户|客户|输入|填写|提供|您|你|的/;
/** The word for "name" in Arabic, Hebrew, Hindi and Thai, as a translation file has it. */
const CASELESS_FORM_WORDS = /(?:^| )(?:(?:ال)?[اإ]سم|ה?שם|(?:उप)?नाम)(?: |$)|^(?:ชื่อ|นามสกุล)/;
const CHINESE_FIRM_WORDS = /公司|集团|银行|医院|大学|酒店|部门|中心|团队|客服/;
const CHINESE_NAME = /^(?:[\u3400-\u9fff々]{1,6}|[\u3400-\u9fff]{1,8}(?:·[\u3400-\u9fff]{1,8}){1,2})$/;
const NAME = /^\p{L}[\p{L}\p{M} .,'’-]{1,79}$/u;
const TYPE_NAME = /^[A-Z][A-Za-z]*(?:String|Str|Buf|Type|Name|Field)$/;
const NICKNAME = /(?<= )["“(](\p{Lu}\p{L}{1,20})["”)](?= |$)/u;
/** A word in a script that has spaces and no capitals: Hebrew, Arabic, those of India, Thai and Lao. */
export const CASELESS_WORD = "[\\u05d0-\\u05f4\\u0620-\\u065f\\u066e-\\u06d3\\u0900-\\u0963\\u0971-\\u0eff]{2,24}";
const WHOLE_NAME = new RegExp(
  `^(?:\\p{Lu}\\S* (?:\\S+ ){0,3}\\p{Lu}\\S*|[\\u3400-\\u9fff]{2,3}|[가-힣]{3}|${CASELESS_WORD}(?: ${CASELESS_WORD}){1,3})$`,
  "u",
);
const MOST_NAME_WORDS = 6;

export const isFormWord = (word: string): boolean => FORM_WORDS.has(word.toLowerCase());

function isAnswer(value: string): boolean {
  if (!/\p{L}/u.test(value) || /^(?:[Tt]he |NA$)/.test(value) || CHINESE_FORM_WORDS.test(value)) return false;
  if (CASELESS_FORM_WORDS.test(value)) return false;
  const words = wordsOf(value);
  return words.length === 0 || !(words.some(isFormWord) || words.every((word) => EMPTY_WORDS.has(word)));
}

/** Words that could be someone's answer on a form, as against its questions, its types or "N/A". */
export const isPlainWording = (value: string): boolean => !isTranslatedLabel(value) && isAnswer(value);

/** Could be a name or a part of one, in any letter case. */
export function isName(value: string): boolean {
  if (/^[\u3400-\u9fff]/.test(value) && !/[\u3040-\u30ff ]/.test(value)) {
    return CHINESE_NAME.test(value) && isPlainWording(value) && !CHINESE_FIRM_WORDS.test(value);
  }
  if (TYPE_NAME.test(value)) return false;
  if (!NAME.test(value.replace(NICKNAME, "$1")) || /[a-z]\.[a-z]/.test(value) || !isAnswer(value)) return false;
  if (isOnlyLabel(value)) return false;
  const words = wordsOf(value);
  return words.length === 1 || (words.length <= MOST_NAME_WORDS && !words.some((word) => FIRM_WORDS.has(word)));
}

/** Written as a whole name is: two or more words, with capitals if their script has any, or two or three Chinese characters. */
export const isFullName = (value: string): boolean => WHOLE_NAME.test(value) && isName(value) && !isTitleOfThing(value);
