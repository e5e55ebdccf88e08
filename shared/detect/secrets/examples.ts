import { Buffer } from "node:buffer";
import type { Finding } from "../types.ts";
import { isLabel } from "./stand-ins.ts";
import { readsAsWords, splitWords, wordSet } from "./words.ts";

/** What programmers type where a test or a compose file needs some password: defaults, and words about the test. */
const EXAMPLE_WORDS = wordSet(`
  postgres postgresql mysql mariadb redis mongo mongodb rabbitmq rabbit elastic minio minioadmin oracle docker neo keycloak
  grafana airflow wordpress admin root guest app web api jwt test tests testing dev development local demo mock stub example
  super very top secure insecure strong weak wrong correct bad good plain hashed long short other another different only for
  also change me in production unit ci qux abc abcd abcdef def xyz asdf asdfg asdfgh qwerty salt john jane doe alice bob
  1 2 12 123 456 789 1234 12345 123456 12345678 123456789 1234567890`);
/** Nobody calls a real secret by one of these, unless with digits of their own. */
const SAYS_WHAT_IT_IS = /pass(?:w|$|[^a-z])|pwd|secret|test|dummy|fake|mock|sample|example|foo|^bar/i;
const KEYBOARD_ROWS = "01234567890 abcdefghijklmnopqrstuvwxyz qwertyuiop asdfghjkl zxcvbnm";
const MIN_ROW_CHARS = 4;
/** Oracle's sample account, which half the manuals of databases use. */
const SAMPLE_ACCOUNT = "/scott:tiger";
/** A name that says so: `DUMMY_WEBHOOK_SECRET`, `fakePassword`. */
const EXAMPLE_KEY = /(?<![a-z])(?:dummy|fake|mock|sample|example)[\w-]{0,32}\W{1,6}$/i;
const RUN_TOGETHER = /^(my|test|dev|root|admin|user|super|db|app|new|old|wrong)(?=[a-z]{3})/;
/** A sentence that says "the password is admin" means it. */
const SENTENCE_RULE = /^(?:stated|offered|spelled|chinese|next-line)-|^pin$/;
const CONNECTION_RULE = /connection-string$|^(?:database|jdbc)-url$|^mysql-dsn$|^pgpass$/;
const USER_UNITS = 48;

const isExampleWord = (word: string): boolean => EXAMPLE_WORDS.has(word) || isLabel(word);
const isSpoken = (word: string): boolean => word.length <= 2 || readsAsWords(`${word}_`);

/** `postgres`, `test-secret`, `wrongpassword`, `Admin123!`, `P@ssw0rd` or `aaaaaaaa`. */
export function isMadeUp(value: string): boolean {
  const piece = /^(.{1,8}?)\1+$/.exec(value)?.[1] ?? value;
  if (piece.length === 1 || (piece.length >= MIN_ROW_CHARS && KEYBOARD_ROWS.includes(piece))) return true;
  const plain = value
    .replaceAll("%20", " ")
    .replace(/^[a-z]{2}[-_](?=test|abc|123)/, "")
    .replace(/p[a@4][s$5]{2}w[o0]rd/gi, "password")
    .replace(/s[e3]cr[e3]t/gi, "secret");
  if (!/^[A-Za-z\d _.-]+!?$/.test(plain)) return false;
  if (SAYS_WHAT_IT_IS.test(plain) && !/\d\d/.test(plain) && splitWords(plain).every(isSpoken)) return true;
  return splitWords(plain).every(
    (word) => isExampleWord(word) || word.replace(RUN_TOGETHER, "$1 ").split(" ").every(isExampleWord),
  );
}

/** The shortest signature in use, HS256's. */
const SIGNATURE_CHARS = 43;
const SUBJECT_CLAIM = /"(?:sub|name|user(?:_?id|_?name)?)": ?"?([^",}]+)/gi;
/** A real token expires, and before the year 2100. */
const EXPIRY_CLAIM = /"exp": ?(?:[1-3]\d{9}|1\d{12})\b/;
/** Before July 2017. */
const LONG_EXPIRED = /"exp": ?(?:\d{1,9}|1[0-4]\d{8})\b/;

/** Nobody signed it, it expired years ago, or it is about nobody and never expires. */
function isMadeUpToken(token: string): boolean {
  const parts = token.split(".");
  const claims = Buffer.from(parts[1], "base64url").toString();
  if (parts.length > 3 || !claims.startsWith("{")) return false;
  const signature = parts[2] ?? "";
  if (signature.length < SIGNATURE_CHARS / 2 || readsAsWords(signature)) return true;
  if (LONG_EXPIRED.test(claims) || claims.includes('"foo":"bar"')) return true;
  const subjects = Array.from(claims.matchAll(SUBJECT_CLAIM), ([, subject]) => subject);
  return subjects.length > 0 && subjects.every(isMadeUp) && !EXPIRY_CLAIM.test(claims);
}

/**
 * Whether a secret that a model wrote is plainly an example, so that redacting it would break the code and protect
 * nothing. In a request such a value is still hidden, since there it may be what a real server accepts.
 */
export function isExample({ type, rule, generic, start, end }: Finding, text: string): boolean {
  if (type !== "secret" || rule === "credential") return false;
  const value = text.slice(start, end);
  if (/^eyJ[\w-]+\.[\w.-]+$/.test(value)) return isMadeUpToken(value);
  const before = text.slice(Math.max(0, start - USER_UNITS), start);
  if (!CONNECTION_RULE.test(rule))
    return generic === true && !SENTENCE_RULE.test(rule) && (isMadeUp(value) || EXAMPLE_KEY.test(before));
  const isUsersName = /^[a-z_]+$/.test(value) && before.endsWith(`/${value}:`);
  return isUsersName || (before + value).endsWith(SAMPLE_ACCOUNT) || isMadeUp(value);
}
