import { isToken } from "../detect/secrets/values.ts";
import { countDigits, isScrambled, readsAsWords } from "../detect/secrets/words.ts";
import type { Finding } from "../detect/types.ts";
import type { ReplyRules } from "./rules.ts";

/** With fewer characters than this, little more than a key's prefix has been said. */
const SHORTEST_CHARS = 14;
const MOST_MISSING_CHARS = 100;
/** Some keys have dots in them, and any may follow one. */
const LAST_TOKENS = [/(?<![\w-])[\w-]+$/, /(?<![\w.-])[\w-]+(?:\.[\w-]+)+$/];
const LONGEST_CHARS = 200;
const GAP = " , ";
/** A JWT can be this long. */
const LONGEST_UNCLOSED_CHARS = 8000;
/** So much before a value can say that it is a secret. */
const LABEL_CHARS = 100;
/** That, and the part of an ending below that is not held back. */
export const RELEASED_CONTEXT_CHARS = 300;
const SIGNATURE = "k3F9x2aB7qL0mZ5vT8cW1nR4";

/** Secrets that are known by what closes them: how a text ends that was cut in one, and what would have followed. */
const UNCLOSED: [ending: RegExp, rest: string][] = [
  [/(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.?$/, `.${SIGNATURE}`],
  // Not a port, an image's tag or a word, as in `http://localhost:8080`, `docker://node:22-alpine` and `http://host:PORT`.
  [/(?<!docker|oci):\/\/[^\s:/[]{0,64}:(?!\d+(?:[^a-z\d]|$)|v\d+\.)(?=[^\s/@]*\d)[^\s/@]{6,200}@?$/i, "@db.internal/"],
  [/:[^\s/@]{6,200}@tcp\([\w.-]*$/, "db)/"],
  [/[:=] ?"[^\s"]{6,200}$/, '"'],
  [/[:=] ?'[^\s']{6,200}$/, "'"],
  [/<(\w{1,40})>[^\s<]{6,200}$/, "</$1>"],
];

/**
 * The start of a secret, if a text ends in one, as it does where a token limit cut the reply.
 * It lies in `text`, which follows `released`.
 */
export function cutKeyIn(released: string, text: string, rules: ReplyRules): Finding | undefined {
  const [word, dotted] = LAST_TOKENS.map((pattern) => pattern.exec(text.slice(-LONGEST_CHARS))?.[0] ?? "");
  return asUnclosed(released, text, rules) ?? asCutKey(dotted, text, rules) ?? asCutKey(word, text, rules);
}

/** Rules know only whole secrets, so they are shown the text with an end. */
function asUnclosed(released: string, text: string, { detector, types }: ReplyRules): Finding | undefined {
  const tail = (released + text).slice(-LONGEST_UNCLOSED_CHARS);
  for (const [ending, rest] of UNCLOSED) {
    const cut = ending.exec(tail);
    if (!cut) continue;
    const said = tail.slice(Math.max(0, cut.index - LABEL_CHARS));
    const [cutAt, offset] = [said.length - cut[0].length, text.length - said.length];
    // The cut may have come after the sign that the rest starts with.
    const closed = (said.endsWith(rest[0]) ? said.slice(0, -1) : said) + rest.replace("$1", cut[1]);
    const secret = detector
      .stream(types)
      .end(closed)
      .findings.findLast(({ type, start, end }) => type === "secret" && start < said.length && end > cutAt);
    const end = secret ? offset + Math.min(secret.end, said.length) : 0;
    if (secret && end > 0) return { ...secret, start: Math.max(0, offset + secret.start), end };
  }
  return undefined;
}

/** Rules are shown the last word at every length that it could have had, filled up with its own last characters. */
function asCutKey(token: string, text: string, { detector, types }: ReplyRules): Finding | undefined {
  const ending = token.slice(-8);
  if (token.length < SHORTEST_CHARS || (countDigits(ending) === 0 && !isScrambled(token))) return undefined;
  if (!isToken(token) || readsAsWords(token.replace(/\d+/g, "_"))) return undefined;
  const filling = ending.replace(/[._-]/g, "7").repeat(MOST_MISSING_CHARS / 4);
  const starts = new Set<number>();
  let keys = "";
  for (let missing = 0; missing <= MOST_MISSING_CHARS; missing++) {
    starts.add(keys.length);
    keys += token + filling.slice(0, missing) + GAP;
  }
  const key = detector
    .stream(types)
    .end(keys)
    .findings.find(({ type, generic, cues, start }) => type === "secret" && !generic && !cues && starts.has(start));
  // A whole key has been found already.
  return key && key.start > 0 ? { ...key, start: text.length - token.length, end: text.length } : undefined;
}
