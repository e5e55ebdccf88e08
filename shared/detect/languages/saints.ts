import type { Finding } from "../types.ts";
import { fold } from "./fold.ts";
import { compile, EDGE, lazily, phraseOfAny } from "./phrases.ts";

const BEFORE_CHARS = 24;

const place = lazily(() => compile(`${EDGE}${phraseOfAny("saintsPlace")}[ -]$`));
const SAINT = /^(?:saint|san|s[aã]o)[aeot]{0,2}[ -]/i;

/** Whether the tagger took for a person a place that is named after a saint, as in `em são josé`. */
export function isSaintsPlace(text: string, { type, start, end }: Finding): boolean {
  if (type !== "person" || text[start - 1] !== " ") return false;
  const before = text.slice(Math.max(0, start - BEFORE_CHARS), start);
  return place().test(fold(before + (SAINT.exec(text.slice(start, end))?.[0] ?? "")));
}
