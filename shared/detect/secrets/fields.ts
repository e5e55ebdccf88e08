import type { Finding, Place } from "../types.ts";
import { holdsSessionCookie, isBasicCredentials, isHeaderCredentials } from "./checks.ts";
import { isKey, isPassword, isUnnamedPassword } from "./values.ts";
import { splitWords } from "./words.ts";

const MAX_NAME_CHARS = 100;
const FIELD_CONFIDENCE = 0.85;

/** Every name that this file knows holds one of these. */
const MAY_NAME_SECRET = /pass|pw|psk|secret|security|token|key|auth|cred|bearer|jwt|cookie|pin|[密口令秘私]/i;
/** These are matched against a name's words, in lower case and joined by spaces. */
const QUALIFIER = /(?: (?:\d+|value|prod|dev|live|test|base|confirm|confirmation|plain|plaintext))+$/;
const PASSWORD_NAME =
  /(?:pass ?(?:word|phrase|code)|passwd|secret(?: string)?|(?:security|secret) answer)$|(?:^| )(?:pwd|pw|psk)$|^(?:(?:db|user|admin|smtp|mail|ftp|redis|mysql|auth|key|store|require) ?)?pass$/;
/** What makes a `key` a credential. */
export const KEY_QUALIFIERS: string[] =
  "api access secret private auth app consumer license master signing encryption subscription shared account hmac functions".split(
    " ",
  );
const TOKEN_NAME = new RegExp(
  `(?:^| )(?:authorization|credentials?|bearer|jwt)$|token$|(?:^| )(?:${KEY_QUALIFIERS.join("|")}) ?key$`,
);
/** Tokens that mark a place in a list, a request, a coin or a piece of text, and grant nothing. */
const OTHER_TOKEN =
  /(?:^| )(?:page|paging|pagination|next|prev|previous|skip|scroll|after|before|continue|continuation|sync|delta|cursor|resume|progress|cancel|cancellation|idempotency|public key|request|client|start|starting|end|stop|eos|bos|pad|unk|sep|mask|max|min|first|last|input|output|from|to|base|quote|buy|sell|per) ?token$/;
/** `has_password` and `use_token` hold a yes or a no. */
const QUESTION = /^(?:has|is|use|show|hide|include|require|requires|needs?|enable|allow|generate|remember) /;

/** Whether a field, parameter or header of this name holds a credential, and of which kind. */
export function credentialName(key: string): "token" | "password" | undefined {
  if (key.length > MAX_NAME_CHARS || !MAY_NAME_SECRET.test(key)) return;
  if (/(?:密码|密碼|口令)$/.test(key)) return "password";
  if (/(?:[密秘私]钥|令牌)$/.test(key)) return "token";
  const name = splitWords(key).join(" ").replace(QUALIFIER, "");
  if (QUESTION.test(name)) return undefined;
  if (PASSWORD_NAME.test(name)) return "password";
  return TOKEN_NAME.test(name) && !OTHER_TOKEN.test(name) ? "token" : undefined;
}

const SCHEME = /^(?:Bearer|Basic|Token|Bot|Api-?Key|OAuth|SSWS) +/i;
const DOLLAR_WORD = /^\$[a-z]{4,}\d?$/;
const REGISTRY_AUTH = /^_?auth$/;
const COOKIE_NAME = /^(?:set[-_]?)?cookies?$/i;
const PIN_NAME = /^(?:(?:card|atm|user|new|old)[-_]?)?pin(?:[-_]?(?:code|number))?$/i;

/** Where the secret begins in a field's text, if there is one. A scheme such as `Bearer` stays readable. */
function locate(text: string, field: string): { rule: string; start: number } | undefined {
  if (!MAY_NAME_SECRET.test(field)) return undefined;
  const whole = (rule: string, holds: boolean): ReturnType<typeof locate> => (holds ? { rule, start: 0 } : undefined);
  const kind = credentialName(field);
  if (kind === "password")
    return whole("password", isPassword(text) || (DOLLAR_WORD.test(text) && isUnnamedPassword(text)));
  if (kind === "token") {
    const start = SCHEME.exec(text)?.[0].length ?? 0;
    const holds = start > 0 ? isHeaderCredentials(text.slice(start)) : isKey(text);
    return holds ? { rule: "secret", start } : undefined;
  }
  if (REGISTRY_AUTH.test(field)) return whole("registry-auth", isBasicCredentials(text));
  if (COOKIE_NAME.test(field)) return whole("cookie-header", holdsSessionCookie(text));
  return whole("pin", PIN_NAME.test(field) && /^\d{4,8}$/.test(text));
}

/** Palau's code, beside Portugal's. */
const isCountry = ({ field, siblings }: Place): boolean =>
  (field === "PW" || field === "pw") && siblings?.includes(field === "PW" ? "PT" : "pt") === true;

/** The whole string as a secret, because of the name that it stands under. */
export function secretInField(text: string, place: Place): Finding | undefined {
  const found =
    place.field === undefined || place.definition || isCountry(place) ? undefined : locate(text, place.field);
  if (found === undefined) return undefined;
  const cues = [`field: ${found.rule}`];
  return { ...found, end: text.length, type: "secret", confidence: FIELD_CONFIDENCE, generic: true, cues };
}
