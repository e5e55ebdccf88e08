import type { Span } from "../../base/text.ts";
import type { Finding } from "../types.ts";
import { isRegexPiece } from "./code.ts";
import { isLabel, isStandIn } from "./stand-ins.ts";
import { MIN_PASSWORD_CHARS } from "./values.ts";

const SAMPLE_HOST = /^(?:[\w-]+|127\.0\.0\.1|(?:[\w-]+\.)?example\.(?:com|org|net))(?::|$)/;
/** A password may hold an `@`, but not one that a whole host follows: `pw@db:5432,ana@corvid.example`. */
const HOST_THEN_MORE = /@(?:[\w-]+(?:\.[\w-]+)+(?::\d+)?|[\w-]+:\d+|localhost)[,;?')]/;
/** `host:8080?to=ana@corvid.example` has no password. */
const PORT_THEN_MORE = /^\d{2,5}(?:[,;?]|[<>')]+[,;(<]|>[\w.+-]+$)/;
const PASSWORD_PAIR = /(?:password|pwd)=(?:\{([^}]+)\}|'([^']+)'|([^;\s]+?)(?=&[a-z]{3}\w*=|[;\s]|$))/di;
const ORACLE_PASSWORD = /^[^/]*\/([^@]+)@/d;
const URL_OPENING = /:\/\/([^\s/:[]*(?::(?!\d*\/)[^\s"\u3000-\uffef]*)?)$/;
const URL_START_UNITS = 48;

const isSet = (password: string): boolean =>
  password !== "" && !isStandIn(password) && !/^x+$/i.test(password) && !isRegexPiece(password);

/** In `user:password@host`. */
function urlPassword(value: string): Span {
  const start = value.indexOf(":") + 1;
  const early = value.slice(start).search(HOST_THEN_MORE);
  return { start, end: early < 0 ? value.lastIndexOf("@") : start + early };
}

/** In `…;Password=…;…`, or Oracle's `user/password@host`. */
function pairPassword(value: string): Span {
  const groups = (PASSWORD_PAIR.exec(value) ?? ORACLE_PASSWORD.exec(value))?.indices ?? [];
  const [start, end] = groups.slice(1).find((group) => group !== undefined) ?? [0, 0];
  return { start, end };
}

/** In `token@host` or `token:@host`. */
export const urlToken = (value: string): Span => ({ start: 0, end: value.search(/[:@]/) });

/** In front of a real host, even the word "secret" is taken at its word. */
export function hasUrlPassword(value: string): boolean {
  const { start, end } = urlPassword(value);
  const password = value.slice(start, end);
  if (PORT_THEN_MORE.test(password)) return false;
  if (SAMPLE_HOST.test(value.slice(end + 1))) return isSet(password) && password.length >= MIN_PASSWORD_CHARS;
  return isSet(password) || (/^[a-z]{4,}$/.test(password) && isLabel(password) && !/^user(?:name)?:/.test(value));
}

export function hasPasswordPair(value: string): boolean {
  const { start, end } = pairPassword(value);
  return isSet(value.slice(start, end)) && !/^\d$/.test(value.slice(start, end));
}

/** These checks judge a whole connection string, of which only a part is secret. */
export const SECRET_PARTS: Record<string, (value: string) => Span> = {
  "url-credentials": urlPassword,
  "connection-pairs": pairPassword,
  "url-token": urlToken,
};

/** Whether an email address is only the end of a URL's password or token, with the host after it. */
export function isUserInfo({ type, start, end }: Finding, text: string): boolean {
  if (type !== "email") return false;
  const before = text.slice(Math.max(0, start - URL_START_UNITS), start);
  if (/:thin:\w+\/[^\s@]*$/.test(before)) return true;
  const opening = URL_OPENING.exec(before)?.[1];
  // After a host and its slash, this is the path or the query.
  if (opening === undefined || /@[\w-]+(?:\.[\w-]+)+(?::\d+)?\//.test(opening)) return false;
  const authority = opening + text.slice(start, end);
  if (!opening.includes(":")) return /^[\w-]{20,}@/.test(authority);
  const password = urlPassword(authority);
  return password.end >= opening.length && !PORT_THEN_MORE.test(authority.slice(password.start));
}
