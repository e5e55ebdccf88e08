import type { Span } from "../../base/text.ts";
import { CASELESS_WORD, isFormWord } from "../context/names.ts";
import type { ValueKind } from "../context/values.ts";

// Every repeat here is bounded, so the work after each label is too.
const OPENING = /(?:(?<==)>)?(?:\*\*(?= ))?[ \t\u3000]{0,24}(?:\*\*(?!\*)|`)?/y;
const QUOTED = /([ub]?\\?["'“])((?:[^"'“”\\\n]|\\[ux]|[\\']'(?=\p{L})|'(?=\p{L})){1,240})\\?["'”]/uy;
const ELEMENT_TEXT = /[^<>]{1,240}(?=<\/)/y;
/** `datetime.date(1985, 3, 14)`, `new Date("1985-03-14")`, `DATE '1985-03-14'` */
const DATE_LITERAL =
  /(?:new )?[\w.:]{0,24}(?:date|time)[\w.:]{0,12}(?:\(["']?| ')(\d{4}(?:, ?\d\d?){2}|\d{4}-\d\d-\d\d)/diy;
const QUERY_VALUE = /(?:\p{Lu}')?[\p{L}\d.%+-]{1,160}(?=[&;,)\]}\s"']|$)/uy;

const NEXT_CHINESE_LABEL = "性别|年龄|电话|手机|身份|证件|地址|住址|联系|出生|民族|邮箱|先生|女士";
const CHINESE_NAME = `(?:(?!${NEXT_CHINESE_LABEL})[\\u3400-\\u9fff·]){2,12}`;
const NAME_WORD = "\\p{Lu}(?:\\.|[\\p{L}\\p{M}'’-]{0,24})";
const PARTICLES = "(?:(?:van|von|der|den|de|del|da|dos|di|la|le|bin|al) ){0,2}";
const LATIN_NAME = `(?!The |An? [a-z])(?:(?:Mrs?|Ms|Dr)\\. )?${NAME_WORD}(?: ${PARTICLES}${NAME_WORD}){0,4}`;
const LOWER_CASE_NAME = "\\p{Ll}{2,20}(?: \\p{Ll}{2,20}){0,2}(?=\\r?\\n|$)";
/** `山田 太郎`, `佐藤さくら`, `ヤマダ タロウ` and `김민준`, where the field ends with them. */
const JAPANESE_OR_KOREAN_NAME =
  "(?:[一-鿿々]{1,3}[ \\u3000](?!様|殿)[一-鿿]{1,3}|[一-鿿々]{1,3}[ \\u3000]?(?!さん|さま|です)[ぁ-ん]{2,3}|[ァ-ー]{2,10}(?:[ \\u3000][ァ-ー]{2,10})?)(?=[\\r\\n,、（]|$)|[가-힣]{2,4}(?<!님)(?![가-힣])";
const CASELESS_NAME = `${CASELESS_WORD}(?: ${CASELESS_WORD}){0,4}`;
const NAME = new RegExp(
  `${JAPANESE_OR_KOREAN_NAME}|${CHINESE_NAME}|${LATIN_NAME}|${LOWER_CASE_NAME}|${CASELESS_NAME}`,
  "uy",
);

/** In `{holder=Ana Ortiz, plan=Gold}`. */
const NAME_IN_RECORD = new RegExp(`${NAME_WORD}(?: ${PARTICLES}${NAME_WORD}){1,3}(?=[,)}\\]])`, "uy");

const NUMBER = /\+?[A-Z]{0,5}[(\d][\dA-Za-z()]{0,40}(?:[ ./-][(\d][\dA-Z()]{0,12}){0,7}/y;
const BEFORE_LABEL = /[\d(+][\d()./ -]{4,22}\d(?=[A-Z][A-Za-z]{2,15}(?: [A-Za-z]{2,15}){0,2}:)/y;
const PHRASE = /(?:[^\s|;，。；！？“”‘」"`*\\]| (?![ (])){2,160}/y;
const PHRASE_END =
  /,? [A-Z][A-Za-z]{1,15}:|(?:, ?| )\w{2,32}[:=]\S|[}\]]$(?<![[{].*)|(?<=\w{5}|\d[A-Z]{0,2}|[a-z]{4})[.!?](?: |$)|[.,]$| [\u4e00-\u9fff]{2,5}[:：]/;

/** How far a value with no quotes around it reaches. */
const SHAPES: Partial<Record<ValueKind, RegExp>> = {
  person: NAME,
  role: NAME,
  address: PHRASE,
  street: PHRASE,
  health: PHRASE,
  religion: PHRASE,
  politics: PHRASE,
  sexuality: PHRASE,
  // A plain word here is more often a variable than an account.
  username: /@\w{3,40}|[A-Za-z][\w.-]{1,30}\d{1,8}|[A-Za-z]{3,30}(?=\r?\n|$)/y,
  birth_date: /[A-Z][a-z]{2,8}\.? \d\d?,? \d{4}|\d\d?\.? \p{L}{3,9},? \d{4}|\d[\d/.T:Z-]{5,28}(?<![.:])/uy,
  coordinates: /-?\d{1,3}\.\d{3,16}/y,
  income: /[$€£¥￥₹]?\d{1,9}(?:[,.]\d{1,3}){0,3}[kK万千]?元?/y,
  password: /[!#-&(-+\--_a-~]{4,64}(?<![.:;)])/y,
  device_id: /[\w:-]{7,64}/y,
};

function take(shape: RegExp, text: string, start: number): string {
  shape.lastIndex = start;
  return shape.exec(text)?.[0] ?? "";
}

const LONGEST_CHINESE_NAME = 4;

/** Cuts what a shape took from beyond the value: the next label, or the rest of the sentence. */
function trimmed(shape: RegExp, taken: string, next: string): string {
  if (shape === PHRASE) return taken.split(PHRASE_END, 1)[0];
  if (shape !== NAME) return taken;
  if (/^[\u3400-\u9fff]+$/.test(taken)) return taken.length > LONGEST_CHINESE_NAME ? "" : taken;
  const words = taken.split(" ");
  const label = words.findIndex((word, index) => index > 0 && isFormWord(word));
  return words.slice(0, label > 0 ? label : words.length - Number(next === ":")).join(" ");
}

function unquoted(text: string, start: number, kind: ValueKind): Span | undefined {
  const shape = SHAPES[kind] ?? NUMBER;
  const taken = take(shape, text, start);
  // Extraction runs a number into the next label: `SSN:536-90-4399DOB:07/19/1984`.
  const beforeLabel = take(BEFORE_LABEL, text, start).length;
  if (beforeLabel > 0 && shape !== PHRASE) return { start, end: start + beforeLabel };
  const next = /^\w*:/.test(text.slice(start + taken.length, start + taken.length + 32)) ? ":" : "";
  const end = start + trimmed(shape, taken, next).length;
  const runsOn = /^(?:[\w([]|\.\w|<[A-Z]\w|\*{3})/.test(text.slice(end, end + 3));
  return end === start || runsOn ? undefined : { start, end };
}

const spanOf = (start: number, value: string): Span | undefined =>
  value ? { start, end: start + value.length } : undefined;

/** Where the value after a label's separator lies. */
export function valueAfter(text: string, separator: number, kind: ValueKind): Span | undefined {
  const after = separator + 1;
  if (text[separator] === ">") return spanOf(after, take(ELEMENT_TEXT, text, after));
  const start = after + take(OPENING, text, after).length;
  QUOTED.lastIndex = start;
  const quoted = QUOTED.exec(text);
  if (quoted) return spanOf(start + quoted[1].length, quoted[2]);
  DATE_LITERAL.lastIndex = start;
  const date = kind === "birth_date" ? DATE_LITERAL.exec(text)?.indices?.[1] : undefined;
  if (date) return { start: date[0], end: date[1] };
  const isStreet = SHAPES[kind] === PHRASE && /^(?:\d{1,5} [A-Z]|[A-Z][a-z]+ \d)/.test(text.slice(after, after + 24));
  const isWholeName = SHAPES[kind] === NAME && take(NAME_IN_RECORD, text, after) !== "";
  if (text[separator] !== "=" || isStreet || isWholeName) return unquoted(text, start, kind);
  // After an equals sign a bare word is a variable, except in a query string or a log line.
  const value = take(QUERY_VALUE, text, after);
  const isData = /^[\p{Lu}\d%-]/u.test(value) || /[?&]\w+$/.test(text.slice(Math.max(0, separator - 30), separator));
  return isData && !/^[A-Z]+$|^[A-Z].*\./.test(value) ? spanOf(after, value) : undefined;
}
