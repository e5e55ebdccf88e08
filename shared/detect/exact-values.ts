import { Buffer } from "node:buffer";
import { LiteralSet } from "../patterns/literal-set.ts";
import type { WordList } from "./rule-schema.ts";
import type { Finding } from "./types.ts";

/** A shorter secret turns up by chance inside words and encoded data, so it is found only as a whole word. */
const MIN_ENCODED_CHARS = 6;
const WORD_CONFIDENCE = 0.9;

/** The characters that depend on these bytes alone, for each place in a group of three at which they can start. */
function base64Forms(bytes: Buffer): string[] {
  return [0, 1, 2].flatMap((offset) => {
    const encoded = Buffer.concat([Buffer.alloc(offset), bytes]).toString("base64");
    const from = Math.ceil((offset * 4) / 3);
    const forms = [encoded.slice(from, Math.floor(((offset + bytes.length) * 4) / 3)), encoded.slice(from)];
    return [...forms, ...forms.map((form) => form.replaceAll("+", "-").replaceAll("/", "_"))];
  });
}

function writtenForms(secret: string): string[] {
  if (secret.length < MIN_ENCODED_CHARS) return secret === "" ? [] : [secret];
  const bytes = Buffer.from(secret);
  const hex = bytes.toString("hex");
  const percent = encodeURIComponent(bytes.toString());
  const escaped = [JSON.stringify(secret).slice(1, -1), percent, percent.replaceAll("%20", "+")];
  return [...new Set([secret, ...escaped, hex, hex.toUpperCase(), ...base64Forms(bytes)])];
}

type Kind = Omit<Finding, "start" | "end">;

/** Fixed strings of one type: a stream that does not look for the type skips them all. */
export interface ExactValues {
  type: string;
  literals: LiteralSet;
  /** By the index that a match reports. */
  kinds: Kind[];
}

export function compileSecrets(secrets: readonly string[]): ExactValues[] {
  const forms = secrets.flatMap((secret) =>
    writtenForms(secret).map((text) => ({ text, index: 0, wholeWord: secret.length < MIN_ENCODED_CHARS })),
  );
  const kinds = [{ type: "secret", rule: "credential", confidence: 1 }];
  return forms.length === 0 ? [] : [{ type: "secret", literals: new LiteralSet(forms, false), kinds }];
}

export function compileWordLists(lists: readonly WordList[]): ExactValues[] {
  const groups = new Map<string, WordList[]>();
  for (const list of lists) {
    const key = `${list.type} ${list.caseSensitive ?? false}`;
    groups.set(key, [...(groups.get(key) ?? []), list]);
  }
  return [...groups.values()].map((group) => {
    const [{ type, caseSensitive }] = group;
    const words = group.flatMap((list, index) => list.words.map((text) => ({ text, index, wholeWord: true })));
    const kinds = group.map(({ id }) => ({ type, rule: id, confidence: WORD_CONFIDENCE }));
    return { type, literals: new LiteralSet(words, !caseSensitive), kinds };
  });
}
