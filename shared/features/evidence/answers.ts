import type { ReplyText } from "./check-reply.ts";
import { segmentsOf } from "./piece.ts";

/** Ids, names of models, times and addresses have no space. Neither has Chinese. */
const IN_WORDS = /[^!-~]/;
/** Each becomes a piece of its session's. More than these make one together. */
const MAX_ANSWERS = 20;

/** The strings that a model may have written, in JSON of no known form. */
export function answersIn(sources: readonly string[]): ReplyText[] {
  const strings = sources
    .flatMap((json) => segmentsOf(json))
    .flatMap(({ text, isKey }) => (!isKey && IN_WORDS.test(text) ? text : []));
  const texts = strings.length > MAX_ANSWERS ? [strings.join("\n")] : strings;
  return texts.map((text) => ({ text, outlet: { kind: "answer" } }));
}
