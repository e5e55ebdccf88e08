import { isDummy, isLabel, isStandIn } from "./stand-ins.ts";
import { countDigits, isScrambled, readsAsName, readsAsWords, splitWords, wordSet } from "./words.ts";

const MIN_PASSWORD_CHARS = 4;
const MIN_PHRASE_WORDS = 3;
const MIN_KEY_CHARS = 6;
const MIN_NUMERIC_KEY_DIGITS = 8;
/** Below this, a string of letters alone is as likely an abbreviation as a key. */
const MIN_LETTER_KEY_CHARS = 16;

const LOCATION =
  /^(?:[a-z]+:\/\/|(?:~|\.{1,2})\/|\/(?:[a-z_.][a-z\d_.-]+)\/[\w./-]*$|\/Users\/|\/[a-z]+$|[A-Z]:\\)|^[\w./-]+\.(?:pem|key|crt|json|ya?ml|txt|env|p12|[jt]s|py|html?|md)$/;
const VERSION = /^[v^~]?\d{1,2}\.\d{1,2}\.\d{1,3}$/;
const MESSAGE =
  /\b(?:passwords?|passphrase|secret|must|should|please|enter|invalid|required|incorrect|cannot|characters|used?|will|when)\b|[.:]$/i;
const QUOTED_CODE = /^[+.%] ?[\w$.()[\]]+ ?[+.]$|^\.\w+\(|^[A-Za-z_.]+\(\)$/;
/** A variable followed by a member, call, index, type argument or operator. */
const EXPRESSION = /^[!&*@+~([{-]*([A-Za-z_$][\w$]*)(?:[!?]?\.[A-Za-z_$#]|[([<|]|::|->|[:=]|\?$)/;
const MINIFIED_CALL = /^[\w$]{1,3}(?:[(,]|\),)[\w$]{1,2}[.,)]|,this\b/;
const CALL = /^(?=[\w.]*(?:[a-z]{4}|_[a-z]{3}))[\w.]+[([{][\w.,:()[\]]*$/;
const CREDENTIAL_VARIABLE = /^[a-z]{3}\w*[a-z\d](?:Key|Token|Secret|Password)$/;
const CODE =
  /^[\w$]+(?:&&|\|\||[,.][\w$.,]*[a-z]\()|;(?:var|let|const|return)$|^\w{1,2},\w{1,2}\b|^[A-Z][a-z]+[A-Z]*\.[A-Z]\D+$/;
const NAME = /^[!&*@([{]*([A-Za-z_$][\w$-]*)$/;
const CREDENTIAL_WORD = /pass|pwd|secret|token|key|cred|auth|hash/i;
const TECHNICAL_TERM =
  /^(?:(?:sha|aes|rsa|utf|md|base|pbkdf|argon|pkcs|u?int|float|[hre]s|oauth|ipv|rfc|iso)[-#]?\d+(?:id)?(?:[-_][a-z]{3,})?|\d+[-–+]\d*|\d+-?(?:bits?|bytes?|digits?|chars?|characters?)|x\.?509|0x[\da-f_]{1,14}u?l{0,2}|(?:\*|\[\d*\])(?:byte|char|u?int\d*)\b.*|(?:u?int|float)\d+array|v?\d+(?:\.\d+)+)$/i;

/** What people say of a password, as against what they choose as one. */
const REMARKS = wordSet(`
  wrong incorrect correct right weak strong short long secure insecure safe unsafe simple easy hard complex good fine
  different same similar identical unique random temporary gone lost stolen forgotten broken known unknown secret
  mandatory necessary visible invisible sensitive present absent available unavailable public below above there here
  that which what with without from into instead only also again always never still then and for flag flags argument
  arguments parameter parameters switch stdin result response request await async function lambda yield return raw
  plain plaintext cleartext ascii unicode buffer callable list dict tuple bcrypt scrypt item entry other answer line
  important obvious useless enough ready active inactive personal strict random static
  dynamic numeric alphanumeric sent kept held shown given taken chosen written over back done too very not the this
  are has have of to in on or if as by be it`);

const isRemark = (value: string): boolean =>
  /^[a-z]{3,}(?:ed|ing|ly|able|less)$/i.test(value) || splitWords(value).every((word) => REMARKS.has(word));

function isExpression(value: string): boolean {
  if (MINIFIED_CALL.test(value) || CALL.test(value) || CREDENTIAL_VARIABLE.test(value)) return true;
  if (isScrambled(value)) return false;
  if (CODE.test(value)) return true;
  const head = EXPRESSION.exec(value)?.[1];
  if (head === undefined) return /^[([{/^\\]/.test(value) && countDigits(value) < 2;
  if (/^[\w.+/-]{16,}=*$/.test(value) && countDigits(value) > 3) return readsAsWords(value);
  return countDigits(head) === 0 ? head.length <= 3 || readsAsWords(head) : /^[a-z_]+\d{1,3}[.(]\D*$/i.test(value);
}

/** A variable, or plain words: `hashedPassword`, `password2`, `*pw`, but not `hunter2`. */
function isName(value: string): boolean {
  const name = NAME.exec(value)?.[1];
  if (name === undefined || isScrambled(name)) return false;
  if (countDigits(name) === 0) return name.length < 8 || CREDENTIAL_WORD.test(name) || readsAsWords(name);
  return /^\D+\d$/.test(name) && (CREDENTIAL_WORD.test(name) || /^(?:arg|param|var|val|value|str|_\w+)\d$/.test(name));
}

/** Drawn at random, as a vendor's key is. */
export const isToken = (value: string): boolean => !isDummy(value) && !readsAsName(value);

/** A value that is certainly a literal, under a name that says password. Weak ones count. */
export function isPassword(value: string): boolean {
  if (value.length < MIN_PASSWORD_CHARS || !/[A-Za-z\d]/.test(value)) return false;
  if (isStandIn(value) || LOCATION.test(value) || QUOTED_CODE.test(value) || VERSION.test(value)) return false;
  const isProse = value.includes(" ") || /\p{Script=Han}/u.test(value);
  return !(isProse && (MESSAGE.test(value) || /密码|请|的/.test(value)));
}

/** Unquoted, where code could stand as well as a literal. */
export const isBarePassword = (value: string): boolean =>
  isPassword(value) && !isExpression(value) && !isName(value) && !TECHNICAL_TERM.test(value);

/** In a sentence, where only a digit, a symbol or scrambled case sets a password apart from the next word. */
export const isStatedPassword = (value: string): boolean =>
  isBarePassword(value) && (/\d|[!@#$%^*]\w|^[A-Z].*!/.test(value) || isScrambled(value));

/** In a shell or an env file, where plain words are literals, though Python's keyword arguments look the same. */
export const isEnvPassword = (value: string): boolean =>
  isPassword(value) && !/^(?:os|process|settings|config|self)\.|^[a-z_.]{3,}[([]/.test(value);

/** Unquoted, where only a literal or a word of the sentence could stand. */
export const isOptionPassword = (value: string): boolean =>
  isPassword(value) &&
  !TECHNICAL_TERM.test(value) &&
  !/^\d+:\d+$/.test(value) &&
  !(/^[A-Za-z-]+$/.test(value) && isRemark(value));

/** Letters alone, where a variable, a type or a description could stand too. */
export function isWordPassword(value: string): boolean {
  if (!isOptionPassword(value)) return false;
  const words = value.split(" ");
  if (words.length > 1) {
    const isDescription = words.some((word) => word.length <= 3 || isLabel(word)) || words.filter(isRemark).length > 1;
    return words.length >= MIN_PHRASE_WORDS && !isDescription;
  }
  return !/(?:pass(?:wo?r?d)?|pwd|Secret|Token|Key|Str|String|Type|Field|Schema)$|Pass/.test(value);
}

/** "The password is …" goes on with an adjective far more often than with a password. */
export const isStatedWordPassword = (value: string): boolean =>
  isWordPassword(value) && !/(?:ive|ous|[ae]nt|[ai]ble|ful|al|ic|ary|ory|ate)$/.test(value);

/** A literal under a name that says token or key. Such names hold many other things, so words do not count. */
export function isKey(value: string): boolean {
  if (value.length < MIN_KEY_CHARS || /[^!-~]/.test(value) || TECHNICAL_TERM.test(value)) return false;
  if (isStandIn(value) || LOCATION.test(value) || /^0x[\da-f]{40}$/i.test(value)) return false;
  const digits = countDigits(value);
  if (!/[A-Za-z]/.test(value)) return digits >= MIN_NUMERIC_KEY_DIGITS;
  if (digits >= 3) return true;
  return (
    value.length >= (digits > 0 ? 8 : MIN_LETTER_KEY_CHARS) &&
    (isScrambled(value) || !readsAsWords(value.replace(/\d/g, "_")))
  );
}

export const isBareKey = (value: string): boolean => isKey(value) && !isExpression(value);
