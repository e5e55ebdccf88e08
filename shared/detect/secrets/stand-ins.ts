import { isTranslatedLabel } from "../languages/translations.ts";
import { isCaption } from "./captions.ts";
import { countDigits, isGenerated, readsAsWords, splitWords, wordSet } from "./words.ts";

/** Variables, templates and format strings of shells, languages and configuration tools. */
const REFERENCES = [
  /^\\?\$(?:[A-Z_][A-Z\d_]*|[a-z_][a-zA-Z_]*\d?|\d|env:\w+)(?:$|[.[/:-])/,
  /^(?:process|import\.meta)\.env\.[A-Za-z_]+\d?!?$/,
  /\$[{(]|\{\{|[#%]\{|<%/,
  /^\{[\w.[\]'"()!:]*\}?$|\{[a-z_][\w.]*\}/,
  /^[(<["']?(?:%(?:\(\w+\)|\d\$|[+#])?[sdvrqx](?:[:/@ ,.=()<>[\]"'-]|\\[nt]){0,4})+$|^%\(\w+\)?$/,
  /^\$[A-Za-z_]+\{['"]?[A-Za-z_]+['"]?\}?$/,
  /^%\w+%$|^@\w+@$|^@[A-Z]+\d?(?:_[A-Z]+)+$|^@(?:PASSWORD|SECRET|TOKEN)$|^__\w+__$|^[:@][a-z_]+$/,
  /^(?:op|vault|env|file|secret|arn|ref\+\w+):[/\w]|^ENC[[(]|^!(?:Ref|Sub|secret|vault|env)(?!\S*\d\d)/,
];
/** `<token>`, `[your key]`, and Weir's own placeholders, masks and redactions, whole or less their last bracket. */
const BRACKETED = /^<[^<>]*>?$|^\\?\[[A-Za-z][\w \\-]*\]?$|\[[A-Z][A-Z\d_]*_(?:[a-z\d]{8}|REDACTED)\b|^\([a-z ]+\)?$/;
const ELIDED = /\.\.\.|…|\*{3}|•{3}|^\*+$/;
const FILLER_RUN = /x{4,}|X{4,}|0{8,}|A{8,}|#{4,}|[_?.-]{4,}/g;
const FILLER_SHARE = 0.4;

const DUMMY_WORDS = wordSet(`
  your yours here example placeholder dummy fake sample redacted changeme replace insert todo tbd fixme xxx masked
  removed omitted`);
const DUMMY_START =
  /^(?:your|example|change[_ -]?(?:me|this)|replace)[a-z_ -]*$|^(?:pass(?:word)?|secret|token|key)here$/i;

/** Words that name a credential or its state, or are a language's own. A value made of nothing else is no secret. */
const LABEL_WORDS = wordSet(`
  password passwords passwd passphrase pass pwd pw secret secrets token tokens key keys apikey credential credentials
  auth authentication authorization oauth api access refresh bearer basic client private session id hash pin code
  a an the my some new old current confirm reset forgot change show hide enter set get no not is of user username db
  database name field input text value data type file path prompt label env var param arg args config option options
  string str int integer number bool boolean bytes char object any unknown void undefined null none nil true false yes
  on off empty blank optional required default hidden unset missing invalid valid error ok n na varchar foo bar baz
  passed failed mypassword mypass mysecret self this`);

const HEADER_NAME = /^(?:[A-Z][A-Za-z]*-){2,}(?:Secret|Token|Key|Password)$/;

/** Mostly `xxxx` or the like, as documentation shows a key. */
export function isFiller(value: string): boolean {
  const filled = value.length - value.replace(FILLER_RUN, "").length;
  return filled >= value.length * FILLER_SHARE;
}

export function isDummy(value: string): boolean {
  if (isFiller(value) || ELIDED.test(value) || DUMMY_START.test(value)) return true;
  return splitWords(value).some((word) => DUMMY_WORDS.has(word)) && readsAsWords(value.replace(/^\w{2,4}[-_]/, ""));
}

export function isLabel(value: string): boolean {
  if (isTranslatedLabel(value) || isCaption(value) || HEADER_NAME.test(value) || /^--[a-z-]{3,}=?$/.test(value))
    return true;
  if (/^[A-Z]+\d?(?:_[A-Z\d]+)+$/.test(value) && countDigits(value) <= 2 && !/[A-Z]{16}/.test(value)) return true;
  return /^[A-Za-z_ ./:?|[\]-]+$/.test(value) && splitWords(value).every((word) => LABEL_WORDS.has(word));
}

/** Stands where a secret would, but only refers to one, names one or shows where one goes. */
export const isStandIn = (value: string): boolean =>
  (REFERENCES.some((reference) => reference.test(value)) ||
    BRACKETED.test(value) ||
    isLabel(value) ||
    isDummy(value)) &&
  !isGenerated(value);
