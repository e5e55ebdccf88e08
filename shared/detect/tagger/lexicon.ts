import { readModel } from "./model-file.ts";
import { findRare } from "./rare-words.ts";
import { type PackedTable, Table } from "./table.ts";
import { fromBrief } from "./traits.ts";

export interface PackedLexicon {
  common: PackedTable;
  rare?: Int32Array;
  /** Only for a language that is read a word at a time. */
  spelling?: Int8Array;
  /** Only for a language that is read a character at a time. */
  characters?: { units: Uint16Array; traits: Int32Array };
}

/** What is known of a language's words: their traits, by the hash of their letters. */
export interface Lexicon {
  words: Table;
  spelling: Int8Array;
  characters: PackedLexicon["characters"];
}

const lexicons = new Map<string, Lexicon>();

export function lexiconOf(language: string): Lexicon {
  let lexicon = lexicons.get(language);
  if (lexicon === undefined) {
    const { common, rare, spelling = new Int8Array(), characters } = readModel<PackedLexicon>(`${language}-words`);
    const rareTraits = (key: number): number => {
      const brief = rare ? findRare(rare, key) : -1;
      return brief < 0 ? 0 : fromBrief(brief);
    };
    lexicon = { words: new Table(common, rareTraits), spelling, characters };
    lexicons.set(language, lexicon);
  }
  return lexicon;
}

export const LATIN_WORDS = lexiconOf("en").words;

/** FAMOUS, SHARED, BRAND or ASSISTANT, by the hash of a name's letters. */
export const FIGURES = new Table(readModel("figures"));
