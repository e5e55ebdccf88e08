import { applyEdits, type JSONPath, modify } from "jsonc-parser";
import { readPolicyFile } from "../../shared/policy/file.ts";
import type { PolicySource } from "../../shared/policy/schema.ts";

const HIDDEN = { id: "hidden-words", type: "confidential" };
/** The longest word that a list takes. */
export const MAX_WORD_CHARS = 200;

/** Changes one value, and leaves the rest of the text as it was written, comments included. */
const withValue = (text: string, path: JSONPath, value: unknown): string =>
  applyEdits(text, modify(text, path, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));

const isSame = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

/** The draft's entry that allows values whatever their type or place, and its list of hidden words. */
function listsIn(text: string): Record<"allow" | "wordLists", { index: number; words: string[] }> {
  const policy = readPolicyFile(text).source as PolicySource;
  const allow = Array.isArray(policy.allow) ? policy.allow : [];
  const wordLists = Array.isArray(policy.wordLists) ? policy.wordLists : [];
  const allowing = allow.findIndex((entry) => Object.keys(entry).join() === "values");
  const hiding = wordLists.findIndex(({ id }) => id === HIDDEN.id);
  return {
    allow: { index: allowing, words: allow[allowing]?.values ?? [] },
    wordLists: { index: hiding, words: wordLists[hiding]?.words ?? [] },
  };
}

function withWord(text: string, list: "allow" | "wordLists", word: string, wanted: boolean): string {
  const { index, words } = listsIn(text)[list];
  const field = list === "allow" ? "values" : "words";
  if (words.some((other) => isSame(other, word)) === wanted) return text;
  const changed = wanted ? [...words, word] : words.filter((other) => !isSame(other, word));
  if (index < 0) return withValue(text, [list, -1], { ...(list === "wordLists" && HIDDEN), [field]: changed });
  return changed.length > 0
    ? withValue(text, [list, index, field], changed)
    : withValue(text, [list, index], undefined);
}

/** Both take a draft that can be read. */
export const letPass = (text: string, word: string): string =>
  withWord(withWord(text, "wordLists", word, false), "allow", word, true);

export const hide = (text: string, word: string): string =>
  withWord(withWord(text, "allow", word, false), "wordLists", word, true);
