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

/**
 * The start of a key, if a text ends in one, as it does where a token limit cut the reply. Rules know only whole keys,
 * so they are shown the last word at every length that it could have had, filled up with its own last characters.
 */
export function cutKeyIn(text: string, rules: ReplyRules): Finding | undefined {
  const [word, dotted] = LAST_TOKENS.map((pattern) => pattern.exec(text.slice(-LONGEST_CHARS))?.[0] ?? "");
  return asCutKey(dotted, text, rules) ?? asCutKey(word, text, rules);
}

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
