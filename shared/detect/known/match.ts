import type { Span } from "../../base/text.ts";
import { percentDecoded } from "../disguises/percent.ts";
import type { Finding } from "../types.ts";
import { NAME_HANDLE, NAME_PART } from "./alias.ts";
import { isEverydayWord, isNameFirst } from "./everyday.ts";
import type { AliasTraits } from "./spelling.ts";

/** What is known of a text from outside it. */
export interface Setting {
  /** A model wrote it, so Weir may have restored values into it. */
  restored?: boolean;
  /** Its passage holds a known street or postcode by itself. */
  besideAddress?: boolean;
  /** The key that it stands under. */
  field?: string;
}

/** A stretch of a text whose letters and digits are those of an alias. */
export interface Candidate extends Span {
  letters: number;
  /** A word ends where it does. */
  closes: boolean;
}

/** A value this long is itself, whatever letters follow it. */
export const UNMISTAKABLE_LENGTH = 12;
/** Shorter names make other words with an s: Doe, Thi. */
const MIN_INFLECTED_LENGTH = 4;
/** With fewer letters, a value is known only with the punctuation around it. */
const MIN_BARE_LENGTH = 6;
const CUE_CHARS = 48;
const HANDLE_TAIL = /(?:[._-]?[A-Za-z]{1,20}){0,1}[._-]?\d{2,8}(?![A-Za-z\d])/y;
const PHONE_PREFIX = /(?:(?:\+|%2B|\b00)\d{1,3}[ .-]?(?:\(0\) ?)?)?\(?0?$/;
const PASSWORD_CUE = /pass|pwd|secret|credential|auth|log ?in|connect|密码|(?:^|\s)-p ?$|:\/\/[^\s/:]*:$/i;
const USER_CUE = /(?:user(?:_?name)?|login|handle|account|author|owner)\W{0,6}$|@$/i;
const POSTCODE_CUE = /(?:zip|post(?:al)?|plz)[ _-]?(?:code)?\W{0,6}$/i;
const OPENS_SENTENCE = /(?:^|[.!?]\s+|\n\s*)$/;
const GOES_ON_AS_TITLE = /^ [A-Z][A-Za-z]/;
const GOES_ON_AS_WORD = /^ (?:of|you|I|we|it|the|this|that|these|a|an|my|your|all|be)\b/;

/** What may stand between the letters and digits of a value that is spelled freely. */
export function isSpacedPlausibly({ type, hasSpace, hasComma }: AliasTraits, found: string): boolean {
  const gaps = percentDecoded(found).replace(/\\+[nrt]/g, "\n");
  if (type === "address") return !/["|\t<>{}[\]=]/.test(gaps);
  if (/[,，]/.test(gaps) && !hasComma) return false;
  // 3.141985 is a number, and not 3/14/1985.
  if (/^\d+\.\d+$/.test(gaps)) return false;
  if (type !== "person") return !/[^\p{L}\p{N} \u00a0\u2010-\u2015.,()/\\+-]|[ .-]{4}/u.test(gaps);
  return !(hasSpace ? /[^\p{L}\p{M}\p{N}\s.,_'’\\+·-]|\p{L}{3}\.\s/u : /[^\p{L}\p{M}\p{N}'’\\·-]/u).test(gaps);
}

const MONTH = /^(?:April|May|June|August)$/;
const BEFORE_MONTH = /\b(?:\d\d?(?:st|nd|rd|th)(?: of)?|in|since|until|next|last|early|late) $/i;
const AFTER_MONTH = /^ (?:\d\d?(?:st|nd|rd|th)?|(?:19|20)\d\d)(?![\w-]| \d)/;

/** `April 3` and `in June` are dates, whoever else is called so. */
const isDate = (text: string, { start, end }: Span): boolean =>
  MONTH.test(text.slice(start, end)) &&
  !text.startsWith("'", end) &&
  (AFTER_MONTH.test(text.slice(end, end + 8)) || BEFORE_MONTH.test(text.slice(Math.max(0, start - 12), start)));

const isInIdentifier = (text: string, { start, end }: Span): boolean =>
  /^[A-Za-z]/.test(text[start]) &&
  (/(?<!\\|%[\dA-F])[A-Za-z]$|[A-Z]_$/.test(text.slice(Math.max(0, start - 3), start)) ||
    /^(?!s(?!\w))[A-Za-z]/.test(text.slice(end, end + 2)));

/** A fixture's variable is often named after its person: `dave_count = 0`, `sample_floyd(`. A file's name is no variable. */
const isInVariable = (text: string, { start, end }: Span): boolean =>
  /^[a-z]/.test(text[start]) &&
  (text[start - 1] === "_" || text[end] === "_") &&
  /^[a-z_]*(?:\(|\)| ?=|[,;]|\.\w+\()/.test(text.slice(end, end + 48));

/** A library that is named after its author: `ovarga::parse`, `use OdileVarga\Parser`, `OVARGA_JSON_VERSION`. */
const isNamespace = (text: string, { start, end }: Span): boolean =>
  /^::\w/.test(text.slice(end, end + 3)) ||
  (/\b(?:use|namespace) \\?$/.test(text.slice(Math.max(0, start - 11), start)) &&
    /^[A-Za-z]*(?:\\[A-Z]| ?[{;])/.test(text.slice(end, end + 24))) ||
  (/^[A-Z]+$/.test(text.slice(start, end)) && /^(?:_[A-Z]{2,}){2,}(?![\w.])/.test(text.slice(end, end + 64)));

/** Not a piece of a path, an identifier, a host's name or a longer number. */
const standsAlone = (before: string, after: string): boolean =>
  !/(?<!\\|%2)[\w/]$|\w[.\\-]$|\d[,:]$/.test(before) && !/^(?:[\w/\\]|[.-]\w|[,:]\d)/.test(after);

function isInReach({ reach, type, rule }: AliasTraits, text: string, span: Span, setting: Setting): boolean {
  if (type === "person" && !setting.restored && isDate(text, span)) return false;
  if (reach === "anywhere" || reach === "handle") return reach === "anywhere";
  const before = text.slice(Math.max(0, span.start - CUE_CHARS), span.start);
  const after = text.slice(span.end, span.end + 8);
  if (type === "person" && reach !== "restored") {
    if (isInIdentifier(text, span)) return false;
    if (rule !== NAME_PART && !setting.restored && isInVariable(text, span)) return false;
    if (reach === "word" || setting.restored) return true;
    // "Pacific Standard Time" does not name Ana Standard.
    if (GOES_ON_AS_TITLE.test(after) && !isNameFirst(text.slice(span.start, span.end))) return false;
    return !(OPENS_SENTENCE.test(before) && GOES_ON_AS_WORD.test(after));
  }
  if (!standsAlone(before, after.replace(/^\\[nrt"']/, " "))) return false;
  if (reach === "word" || setting.restored) return true;
  if (type === "address" && setting.besideAddress) return true;
  if (reach !== "cued") return false;
  const line = before === "" ? `${setting.field ?? ""}:` : before.slice(before.lastIndexOf("\n") + 1);
  return (type === "secret" ? PASSWORD_CUE : type === "address" ? POSTCODE_CUE : USER_CUE).test(line);
}

/** How many characters at the edge of a text are this punctuation, plain, percent-encoded or behind backslashes. */
function lengthOf(punctuation: string, isAtEdge: (spelling: string) => boolean): number | undefined {
  if (punctuation === "") return 0;
  const encoded = punctuation.replace(/[ -~]/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`);
  return [punctuation, encoded, encoded.replaceAll("%", "%25"), punctuation.replace(/./g, "\\$&")].find(isAtEdge)
    ?.length;
}

function withPunctuation(shape: AliasTraits, text: string, { start, end, letters }: Candidate): Span | undefined {
  if (shape.type === "phone") {
    const prefix = PHONE_PREFIX.exec(text.slice(Math.max(0, start - 12), start))?.[0] ?? "";
    const isUnclosed = prefix.includes("(") && !(prefix + text.slice(start, end)).includes(")");
    if (prefix !== "")
      return { start: start - (isUnclosed ? prefix.length - prefix.indexOf("(") - 1 : prefix.length), end };
  }
  const lead = lengthOf(shape.lead, (spelling) => text.endsWith(spelling, start));
  const trail = lengthOf(shape.trail, (spelling) => text.startsWith(spelling, end));
  // The password `sunshine!` does not claim the word.
  const needsMarks = (): boolean => letters < MIN_BARE_LENGTH || isEverydayWord(text.slice(start, end));
  if ((lead === undefined || trail === undefined) && shape.strictness !== "letters" && needsMarks()) return undefined;
  return { start: start - (lead ?? 0), end: end + (trail ?? 0) };
}

/** The finding that a candidate is, if it is spelled as its alias may be and stands where that counts. */
export function match(shape: AliasTraits, text: string, candidate: Candidate, setting: Setting): Finding | undefined {
  const { start, end, letters, closes } = candidate;
  const found = text.slice(start, end);
  const { type, rule } = shape;
  if (shape.strictness === "letters" && !isSpacedPlausibly(shape, found)) return undefined;
  // "Quennell will know" does not name Will Quennell.
  if (type === "person" && /^\p{Lu}.*\s\p{Ll}+$/u.test(found) && isEverydayWord(found.replace(/.*\s/, "")))
    return undefined;
  if ((type === "person" || rule === NAME_HANDLE) && isNamespace(text, candidate)) return undefined;
  const handle = { type: "username", rule: NAME_HANDLE, confidence: 1 };
  if (shape.reach === "handle" && text[end] !== "_") return undefined;
  HANDLE_TAIL.lastIndex = end;
  if (shape.startsHandle && closes && !/\s/.test(found) && HANDLE_TAIL.test(text)) {
    return { start, end: HANDLE_TAIL.lastIndex, ...handle };
  }
  // A model writes a genitive or a plural straight after a placeholder, and the restored name returns in that form.
  const isInflected =
    type === "person" &&
    letters >= MIN_INFLECTED_LENGTH &&
    /^s(?!\w)/.test(text.slice(end, end + 2)) &&
    !/^\p{Ll}/u.test(found) &&
    !isInIdentifier(text, candidate);
  if (!closes && !isInflected && (letters < UNMISTAKABLE_LENGTH || /\d$/.test(found))) return undefined;
  if (!isInReach(shape, text, candidate, setting)) return undefined;
  if (type === "person" && rule !== NAME_PART && shape.hasSpace && !/[\s+]|%20|\\n/.test(found)) {
    return { start, end, ...handle };
  }
  const span = withPunctuation(shape, text, candidate);
  return span && { ...span, type, rule, confidence: 1 };
}
