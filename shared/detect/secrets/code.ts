import { countDigits, isScrambled, readsAsWords } from "./words.ts";

/** Code between the end of one string and the start of the next, or a call in backticks. */
const QUOTED_CODE =
  /^(?:\. ?\$|\+ )[A-Za-z_][\w$.>-]*[[(]?$|^\+[a-z_.]+[[(]$|^[+.%] ?[\w$.()[\]]+ ?[+.]$|^\.\w+\(|^[A-Za-z_.]+\(\)$/;
/** A piece of a regular expression: a range of codes, or a group of anything. */
const REGEX_PIECE = /\\x[\da-f]{2}-\\x|\(\.[*+]\??\)/i;
/** A variable followed by a member, call, index, type argument or operator. */
const EXPRESSION = /^[!&*@+~([{-]*([A-Za-z_$][\w$]*)(?:[!?]?\.[A-Za-z_$#]|[([<|]|::|->|[:=]|\?$)/;
/** Minified code looks as scrambled as a password, but for its short names and commas. */
const MINIFIED_CALL = /^[\w$]{1,3}(?:[(,]|\),)[\w$]{1,2}[.,)]|,this\b/;
const CALL = /^[*&]?(?=[\w.]*(?:[a-z]{4}|_[a-z]{3}))[\w.]+[([{][\w.,:()[\]]*$/;
/** `testP256PrivateKey` */
const CREDENTIAL_VARIABLE = /^(?:[A-Za-z]{3}|[Xx]509)[\w.]*[a-z\d](?:Key|Token|Secret|Password)(?:s|Types?)?$/;
/** A cast, a method's call, an array's size or an attribute: `(X509Key)pair`, `TYPES.get(id`, `[0u8`, `#[Sensitive]`. */
const SYNTAX =
  /^\([A-Z][A-Za-z\d]{0,24}[a-z]{2}(?:\[\])?\)[A-Za-z_(][\w.()]*$|^\(?[\w$.]+\.[a-z]{3}\w*\([\w$.,:()[\]'"-]*$|^\[0(?:[ui]\d{1,2})?$|^#\[[A-Za-z]+\]?$|^[a-z_]+\)\.[a-z_]+$/;
/** A path through modules, or a sized type: `hkdf::Prk`, `Frame::read(r)?`, `BufferU16`. */
const TYPE_PATH =
  /^&?(?:[a-z_]{3,}|(?:[A-Z][a-z]{2,})+(?:U\d{1,2})?)::[A-Za-z][a-z_]{2,}|^(?:[A-Z][a-z]{3,})+U(?:8|16|24|32|64)$/;
/** Operators, statements and qualified types. */
const CODE =
  /^[\w$]+(?:&&|\|\||[,.][\w$.,]*[a-z]\()|;(?:var|let|const|return)$|^\w{1,2},\w{1,2}\b|^[A-Z][a-z]+[A-Z]*\.[A-Z]\D+$/;
const NAME = /^[!&*@([{]*([A-Za-z_$][\w$-]*)$/;
const CREDENTIAL_WORD = /pass|pwd|secret|token|key|cred|auth|hash/i;

/** Algorithms, sizes, constants and types: they have digits, and often follow the word "password". */
const TECHNICAL_TERMS = [
  /^(?:sha|aes|utf|md|base|pbkdf|argon|pkcs|u?int|float|[hre]s|oauth|ipv|x\.?)[-#]?\d{1,3}(?:id|array)?(?:[-_][a-z]{3,})?$/i,
  /^(?:amd64|arm64|aarch64|x86[_-]64|i[36]86|ppc64(?:el|le)?|s390x|riscv64)$/,
  // The trace context of a request, as its `traceparent` header has it.
  /^00-[\da-f]{32}-[\da-f]{16}-0[0-3]$/,
  /^(?:scram|hmac)-sha-?\d{1,3}$/i,
  /^(?:rsa|rfc|iso)-?\d{4}$/i,
  /^\d{1,3}[-–+]\d{0,3}$|^\d+-?(?:bit|byte|digit|char|character)s?$/i,
  /^0x[\da-f_]{1,14}u?l{0,2}$|^v?\d+(?:\.\d+)+$/i,
  /^[A-Z]{1,6}[a-z]*\d{0,3}(?:[A-Z][a-z]+)*(?:Input|String|Str|Params|Array|Buffer|Bytes|Type|Like|Options|Data|Hash|Payload|Value|Ref|Source|Provider|Config|Spec|Info)\d{0,2}$|^[A-Z]{2,5}(?:[A-Z][a-z]{3,})+$/,
  /^0x[\da-f]{1,8}\.\.=?0x[\da-f]{1,8}$/i,
  /^(?:\*|\[\d*\])(?:byte|char|u?int\d*)\b/,
];

/** A moment, an offset, a signed number, a place on the map, or a socket. A bare date may be somebody's password. */
const MEASURE =
  /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.+Z-]*$|^[+-]?\d\d:\d\d(?::\d\d)?$|^[+-]\d+(?:\.\d+(?:e[+-]?\d+)?|[+-]\d+)$|^\d{1,3}(?:\.\d{1,3}){3}:\d{2,5}(?:$|->)/;

export const isMeasure = (value: string): boolean => MEASURE.test(value);

export const isCredentialVariable = (value: string): boolean => CREDENTIAL_VARIABLE.test(value);

export const isTechnicalTerm = (value: string): boolean => TECHNICAL_TERMS.some((term) => term.test(value));

export const isRegexPiece = (value: string): boolean => REGEX_PIECE.test(value);

export const isQuotedCode = (value: string): boolean => QUOTED_CODE.test(value) || isRegexPiece(value);

export function isExpression(value: string): boolean {
  if (TYPE_PATH.test(value) || MINIFIED_CALL.test(value) || CALL.test(value) || CREDENTIAL_VARIABLE.test(value))
    return true;
  if (SYNTAX.test(value)) return true;
  if (isScrambled(value)) return false;
  if (CODE.test(value)) return true;
  const head = EXPRESSION.exec(value)?.[1];
  if (head === undefined) return /^[([{/^\\]/.test(value) && countDigits(value) < 2;
  if (/^[\w.+/-]{16,}=*$/.test(value) && countDigits(value) > 3) return readsAsWords(value);
  return countDigits(head) === 0 ? head.length <= 3 || readsAsWords(head) : /^[a-z_]+\d{1,3}[.(]\D*$/i.test(value);
}

/** A variable, or plain words: `hashedPassword`, `password2`, `*pw`, but not `hunter2`. */
export function isName(value: string): boolean {
  const name = NAME.exec(value)?.[1];
  if (name === undefined || isScrambled(name)) return false;
  if (countDigits(name) === 0) return name.length < 8 || CREDENTIAL_WORD.test(name) || readsAsWords(name);
  return /^\D+\d$/.test(name) && (CREDENTIAL_WORD.test(name) || /^(?:arg|param|var|val|value|str|_\w+)\d$/.test(name));
}
