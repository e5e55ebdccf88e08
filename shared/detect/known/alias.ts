/** How much of a spelling must agree: its letters and digits, its punctuation too, or its case as well. */
export type Strictness = "letters" | "caseless" | "exact";

/**
 * Where a spelling counts. The less distinctive it is, the more its surroundings must say. Each also counts in a
 * model's own words, since Weir may have restored it there, and a part of an address counts beside another.
 */
export type Reach =
  | "anywhere"
  /** A word by itself, not inside an identifier. */
  | "word"
  /** The same, unless it opens a sentence as the everyday word that it also is. */
  | "name"
  /** After a word like `password`, `user` or `zip`. */
  | "cued"
  /** Only as the start of a handle that goes on with an underscore. */
  | "handle"
  | "restored";

/** A spelling under which a known value is recognised. */
export interface Alias {
  text: string;
  type: string;
  rule: string;
  strictness: Strictness;
  reach: Reach;
  /** It may be the start of a handle, like mia_li_3668. */
  startsHandle: boolean;
}

export const NAME_PART = "name-part";
export const NAME_HANDLE = "name-handle";
export const ADDRESS_PART = "address-part";

export const aliasOf = (
  text: string,
  type: string,
  rule: string,
  strictness: Strictness,
  reach: Reach = "anywhere",
  startsHandle = false,
): Alias => ({ text, type, rule, strictness, reach, startsHandle });
