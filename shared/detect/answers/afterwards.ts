import { findValue } from "../context/values.ts";
import { shifted } from "../disguises/unmasked-findings.ts";
import type { Finding } from "../types.ts";
import { findAnswers } from "./answers.ts";
import { askedIn } from "./questions.ts";

const LINK = / (?:is|was) (?:my|our|his|her|the(?= (?:[\w-]+ )?password)) /g;
const LABEL = /^(?:[a-z-]+ ){0,3}?[a-z]+(?=$|[.,;!)\n]| (?:for|to|on|at|and|but|so|if|now|by|btw)\b)/i;
const LAST_TOKEN = /([^\s"'`]+)["'`]?$/;
const REACH_CHARS = 64;
const RULE = "label";

/** Values that an English sentence names only afterwards, and so are read as answers: `hunter2! is my password`. */
export function findNamedAfterwards(text: string): Finding[] {
  const found: Finding[] = [];
  LINK.lastIndex = 0;
  for (let link = LINK.exec(text); link; link = LINK.exec(text)) {
    const from = Math.max(0, link.index - REACH_CHARS);
    const before = text.slice(from, link.index);
    const label = LABEL.exec(text.slice(LINK.lastIndex, LINK.lastIndex + REACH_CHARS))?.[0];
    if (!label || !/[\d!@#$%^*]/.test(before)) continue;
    const kind = askedIn(`your ${label}?`).find((each) => each !== "word_password");
    if (kind === "password" && /pass\w+$/i.test(label)) {
      const token = LAST_TOKEN.exec(before);
      const start = from + (token?.index ?? 0);
      const finding = token && findValue(kind, text, { start, end: start + token[1].length }, RULE);
      if (finding) found.push(finding);
    } else if (kind && kind !== "person" && kind !== "address") {
      const last = findAnswers(before, [kind]).find(({ end }) => end === before.length);
      if (last) found.push({ ...shifted(last, from), rule: RULE, cues: [`${RULE}: ${kind}`] });
    }
  }
  return found;
}
