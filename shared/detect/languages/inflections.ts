import { PACKS } from "./packs.ts";
import { lazily } from "./phrases.ts";

const SHORTEST_STEM = 3;

const declensions = lazily(() =>
  PACKS.flatMap(({ inflectedNames, nameEndings = [] }) =>
    inflectedNames ? { fits: new RegExp(inflectedNames), endings: nameEndings } : [],
  ),
);

/**
 * The forms that the words of a name may take in a sentence: `Kowalski` gives `Kowalskiego` and `Kowalskiemu`.
 * Every ending is put on every stem. Most results are no word at all, and so are never met.
 */
export function inflectionsOf(words: readonly string[]): string[] {
  const declension = declensions().find(({ fits }) => words.some((word) => fits.test(word)));
  if (!declension) return [];
  const forms = words.flatMap((word) => {
    const cuts = declension.endings.filter(
      (ending) => word.endsWith(ending) && word.length - ending.length >= SHORTEST_STEM,
    );
    const stems = cuts.length > 0 ? cuts.map((ending) => word.slice(0, -ending.length)) : [word];
    return stems.flatMap((stem) => ["", ...declension.endings].map((ending) => stem + ending));
  });
  return [...new Set(forms)].filter((form) => form.length > SHORTEST_STEM && !words.includes(form));
}
