import { applyEdits } from "../../base/text.ts";
import { maskOf } from "../../decide/placeholders/placeholder.ts";
import { isSpoken, type ReplyContext, type Transcript } from "../../reply/context.ts";
import { valuesIn } from "./incidents.ts";

/** Sentences that speak of a secret in which no pattern has found one: "it is the word tulip and then the year". */
export interface Description {
  sentences: string[];
  /** For the judge, with every known value masked. */
  shown: string;
}

const SECRET =
  /\b(?:pass(?:word|phrase|code|wd)s?|pins?|secrets?|credentials?|(?:api|access|private|licen[cs]e|ssh|wi-?fi|the|your) keys?|(?:api|access|auth|bearer|session) tokens?|(?:access|door|security|unlock|recovery|one-time) codes?|passwort|kennwort|mot de passe|contraseña|senha|wachtwoord)\b|hasło|парол|密码|密碼|密钥|口令|パスワード|暗証番号|비밀번호/i;
/** A code block, which is left out, or a sentence. One that ends in a colon goes on in the next line. */
const SENTENCE = /```[\s\S]*?(?:```|$)|[^\s`.!?。！？](?:[^\n`.!?。！？:：]|[.!?](?=\S)|[:：]\s{0,4}|`(?!``)){0,600}/g;
/** With more sentences than this, each question has several. */
const MAX_QUESTIONS = 40;
const MAX_COMPARED_SECRETS = 100;

function sentencesIn(transcript: Transcript, context: ReplyContext): { text: string; shown: string }[] {
  const { text, incidents } = transcript;
  if (!isSpoken(transcript) || !SECRET.test(text)) return [];
  const values = valuesIn(transcript, context);
  const secrets = [...context.values.all()].filter(({ type }) => type === "secret").slice(-MAX_COMPARED_SECRETS);
  const known = secrets.map(({ value }) => value.toLowerCase()).join(" ");
  const handled = new Set(incidents.map(({ finding }) => finding.start));
  let next = 0;
  return [...text.matchAll(SENTENCE)].flatMap(({ 0: sentence, index: from }) => {
    const to = from + sentence.length;
    while (values[next]?.end <= from) next++;
    let last = next;
    while (values[last]?.start < to) last++;
    const inside = values.slice(next, last);
    if (sentence.startsWith("```") || !SECRET.test(sentence) || inside.some(({ start }) => handled.has(start)))
      return [];
    const masks = inside.map(({ start, end, type }) => ({
      start: Math.max(start, from),
      end: Math.min(end, to),
      text: maskOf(type),
    }));
    // The judge could put a known secret together from its words, as the user could.
    const shown = applyEdits(sentence, masks, from).replace(/(?<![[\w])[\p{L}\p{N}]{4,}/gu, (word) =>
      !SECRET.test(word) && known.includes(word.toLowerCase()) ? "[PART_OF_THE_SECRET]" : word,
    );
    return [{ text: sentence.trimEnd(), shown: shown.toWellFormed() }];
  });
}

export function descriptionsIn(context: ReplyContext): Description[] {
  const all = context.transcripts.flatMap((transcript) => sentencesIn(transcript, context));
  const size = Math.ceil(all.length / MAX_QUESTIONS);
  return Array.from({ length: size && Math.ceil(all.length / size) }, (_, index) => {
    const some = all.slice(index * size, (index + 1) * size);
    return { sentences: some.map(({ text }) => text), shown: some.map(({ shown }) => shown).join("\n") };
  });
}
