import { isExpression, isMeasure, isName, isQuotedCode, isRegexPiece, isTechnicalTerm } from "./code.ts";
import { isDummy, isLabel, isStandIn } from "./stand-ins.ts";
import {
  countDigits,
  endsInChosenNumber,
  isScrambled,
  readsAsName,
  readsAsWords,
  splitWords,
  wordSet,
} from "./words.ts";

export const MIN_PASSWORD_CHARS = 4;
const MIN_PHRASE_WORDS = 3;
const MIN_KEY_CHARS = 6;
const MIN_NUMERIC_KEY_DIGITS = 8;
/** Below this, a string of letters alone is as likely an abbreviation as a key. */
const MIN_LETTER_KEY_CHARS = 16;

const LOCATION =
  /^(?:[a-z]+:\/\/|\d?>>?(?:\/dev\/|&\d)|(?:~|\.{1,2})\/|\/(?:[a-z_.][a-z\d_.-]+)\/[\w./-]*$|\/Users\/|\/[a-z]+$|[A-Z]:\\)|^[\w./-]+\.(?:pem|key|crt|json|ya?ml|txt|env|p12|[jt]s|py|html?|md)$/;
/** Words that somebody chose as a key, and marked as one: `sk-tide-pool`, `my-shop-secret`. */
const CHOSEN_KEY = /^(?:sk|rk|ak|pat|tok|xox[a-z])-[a-z\d-]+$|^(?:[a-z]+-){2,}secret(?:-[a-z]+)*$/i;
const VERSION = /^[v^~]?\d{1,2}\.\d{1,2}\.\d{1,3}$|^\d\.\d{3}(?:\d{3}|_\d{2,3})$/;
/** A form's label or error. The hints count only without digits, since "My Password 2031" is somebody's password. */
const MESSAGE = /^[.,;] |\b(?:must|should|please|enter|invalid|required|incorrect|cannot|characters)\b|密码|请|的/i;
const MESSAGE_HINT = /\b(?:passwords?|used?|will|when)\b|[.:]$/i;
/** A word or two and a colon, as a translation file asks for a password, or its words in escapes. */
const PROMPT = /^[\p{L} -]{4,40}[:：] ?$|\\u[\da-fA-F]{4}.{0,80}(?::|\\u[fF]{2}1[aA]) ?$|(?:\\u[\da-fA-F]{4}){4}/u;
/** What PHP's dumps put after the name of a member: `[password:protected] =>`. */
const VISIBILITY = /^(?:protected|\w+:private)(?:\]=?)?$/;
/** The digits of an escaped letter are none of a password's, and nor are the stars of a stressed word. */
const NO_SIGN = /\\u[\da-fA-F]{4}|^\*(?=[a-z]+\*$)/g;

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

/** Drawn at random, as a vendor's key is. */
export const isToken = (value: string): boolean => !isDummy(value) && !readsAsName(value);

/** A value that is certainly a literal, under a name that says password. Weak ones count. */
export function isPassword(value: string): boolean {
  if (value.length < MIN_PASSWORD_CHARS || !/[A-Za-z\d]/.test(value)) return false;
  if (isStandIn(value) || LOCATION.test(value) || isQuotedCode(value) || VERSION.test(value)) return false;
  if (isMeasure(value) || PROMPT.test(value) || VISIBILITY.test(value)) return false;
  const isProse = value.includes(" ") || /\p{Script=Han}/u.test(value);
  return !(isProse && (MESSAGE.test(value) || (countDigits(value) === 0 && MESSAGE_HINT.test(value))));
}

/** Unquoted, where code could stand as well as a literal. */
export const isBarePassword = (value: string): boolean =>
  isPassword(value) && !isExpression(value) && !isName(value) && !isTechnicalTerm(value);

/** In a sentence, where only a digit, a symbol or scrambled case sets a password apart from the next word. */
export const isStatedPassword = (value: string): boolean =>
  isBarePassword(value) && (/\d|[!@#$%^*]\w|^[A-Z].*!/.test(value.replace(NO_SIGN, "")) || isScrambled(value));

/** In a shell or an env file, where plain words are literals, though Python's keyword arguments look the same. */
export const isEnvPassword = (value: string): boolean =>
  isPassword(value) && !/^(?:os|process|settings|config|self)\.|^[a-z_.]{3,}[([]/.test(value);

/** What is run with a password in its environment. Those named by everyday words could be part of a passphrase. */
const PROGRAMS = wordSet(`
  psql pgbench pgcli createdb dropdb mysql mysqldump mariadb mongosh redis-cli sqlcmd sqlplus npm npx pnpm deno node
  python python3 pytest uv php mvn gradle dotnet docker docker-compose podman kubectl terraform ansible-playbook restic
  borg rclone rsync ssh sshpass curl bash sh sudo`);

/** Programs named by everyday words, and what programs are told to do. */
const SUBCOMMAND =
  /^(?:make|cargo|yarn|rails|rake|bundle|java|run|tests?|start|build|server?|up|install|exec|deploy|migrate|dev|check|login|console|apply)$/;

/** Words that run to the end of a variable's line, and are neither a command nor a sentence about it. */
export function isEnvPassphrase(value: string): boolean {
  const [first, ...rest] = value.split(" ");
  if (PROGRAMS.has(rest[0]) || /^(?:is|was|works|fails)$/.test(rest[0]) || REMARKS.has(rest[0])) return false;
  const isPhrase =
    rest.length > 1 &&
    rest.every((word) => /^[a-z]{3,}\d*$/.test(word) && !SUBCOMMAND.test(word) && !REMARKS.has(word));
  return isEnvPassword(value) && (isPhrase || /^[A-Za-z]+$/.test(first) || /^[A-Z][a-z]|^\d/.test(rest[0]));
}

/** Unquoted, where only a literal or a word of the sentence could stand. */
export const isOptionPassword = (value: string): boolean =>
  isPassword(value) &&
  !isTechnicalTerm(value) &&
  !/^\d+:\d+$/.test(value) &&
  !(/^[A-Za-z-]+$/.test(value) && isRemark(value));

/** Letters alone, where a variable, a type or a description could stand too. */
export function isWordPassword(value: string): boolean {
  if (!isOptionPassword(value)) return false;
  const words = value.split(" ");
  if (words.length > 1) {
    const isDescription = words.some((word) => word.length <= 3 || isLabel(word)) || words.filter(isRemark).length > 1;
    return words.length >= MIN_PHRASE_WORDS && !isDescription && !PROGRAMS.has(words[1]);
  }
  return !/(?:pass(?:wo?r?d)?|pwd|Secret|Token|Key|Str|String|Type|Field|Schema)$|Pass/.test(value);
}

/** Tags whose value may follow on the next line. */
const YAML_TAGS = wordSet("vault secret include file unsafe encrypted binary lambda reset override");

/** Reads as a YAML tag, but tags nothing. Other words after `!` are negated variables, like `!isValid`. */
export const isTagPassword = (value: string): boolean =>
  /\d/.test(value) || (/^![a-z]+$/.test(value) && !YAML_TAGS.has(value.slice(1)) && isWordPassword(value.slice(1)));

/** What code takes a password from, and what it calls one. */
const CODE_WORDS = wordSet(`
  self this cls super obj req request res ctx context app conf cfg config settings opts options args argv kwargs params props
  state form body payload data values env environ process sys user account admin login url uri parsed parts match conn
  connection proxy server client row record entry item model var vars local module typing types`);
const CREDENTIAL_PART = /pass|pw|secret|token|key|cred|auth|hash/i;

/** Reads as a member or a variable, but no part of it is what code would call one that holds a password. */
export const isUnnamedPassword = (value: string): boolean =>
  isPassword(value.replace("$", "")) &&
  !CREDENTIAL_PART.test(value) &&
  !splitWords(value).some((word) => CODE_WORDS.has(word) || isLabel(word) || REMARKS.has(word));

/** Several words, of which one has a digit or a symbol and none belongs to a remark. */
export const isSpacedPassword = (value: string): boolean =>
  /[\d!@%^*]/.test(value) &&
  isPassword(value) &&
  !value
    .split(" ")
    .some(
      (word) =>
        /^[a-z]{1,2}$|^(?:min|max|see|len|length|chars?|digits?|bytes?|bits?)$/i.test(word) ||
        isTechnicalTerm(word) ||
        (/^[a-z]+$/i.test(word) && (isLabel(word) || isRemark(word))),
    );

/** "The password is …" goes on with an adjective far more often than with a password. */
export const isStatedWordPassword = (value: string): boolean =>
  isWordPassword(value) && !/(?:ive|ous|[ae]nt|[ai]ble|ful|al|ic|ary|ory|ate)$/.test(value);

/** A sentence of three words can hardly do without one of these, and a passphrase of drawn words hardly has one. */
const SENTENCE_WORDS = wordSet(`
  about above across after against almost already also although always anymore anywhere around because been before behind
  being below between both does during each either else even ever every everywhere exactly from have however inside into
  just least less like more most much must near never next none nothing once only over please pretty quite rather really
  since some something somewhere such than that their them then there these they this those though through today together
  under unless until upon very were what whatever when where whether which while will with within without would yesterday your`);

const isSentence = (value: string): boolean =>
  value
    .toLowerCase()
    .split(" ")
    .some((word, at) => SENTENCE_WORDS.has(word) || (at > 0 && REMARKS.has(word)));

export const isStatedPassphrase = (value: string): boolean =>
  !isSentence(value) && !/^\S+(?:ed|ing|ly) /i.test(value) && isWordPassword(value);

/** Words where a key belongs, which are no note on where to get one. */
export const isChosenKey = (value: string): boolean => isPassword(value) && !isSentence(value);

export const isSecurityAnswer = (value: string): boolean =>
  isOptionPassword(value) && !/[a-z][A-Z]/.test(value) && !isRemark(value.split(" ", 1)[0]) && !isSentence(value);

/** A literal under a name that says token or key. Such names hold many other things, so most words do not count. */
export function isKey(value: string): boolean {
  if (value.length < MIN_KEY_CHARS || /[^!-~]/.test(value) || isTechnicalTerm(value) || isMeasure(value)) return false;
  if (isStandIn(value) || LOCATION.test(value) || isRegexPiece(value) || /^0x[\da-f]{40}$/i.test(value)) return false;
  const digits = countDigits(value);
  if (!/[A-Za-z]/.test(value)) return digits >= MIN_NUMERIC_KEY_DIGITS;
  if (digits >= 3 || CHOSEN_KEY.test(value) || endsInChosenNumber(value)) return true;
  return (
    value.length >= (digits > 0 ? 8 : MIN_LETTER_KEY_CHARS) &&
    (isScrambled(value) || !readsAsWords(value.replace(/\d/g, "_")))
  );
}

export const isBareKey = (value: string): boolean => isKey(value) && !isExpression(value);
