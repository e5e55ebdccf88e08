/** The lowest bit of each trait in a word's packed traits. An unknown word's traits are 0. */
export const WORD_BITS = {
  person: 0,
  place: 4,
  org: 7,
  tag: 7,
  capital: 10,
  frequency: 14,
  given: 17,
  family: 19,
  division: 19,
  cluster: 21,
} as const;

/** How much the word looks like part of a person's name, 0 to 15. */
export const personOf = (traits: number): number => traits & 15;
/** Like a place's name, 0 to 7. */
export const placeOf = (traits: number): number => (traits >> 4) & 7;
/** Like an organisation's name, 0 to 7. For Chinese, Japanese and Korean, the part of speech instead. */
export const orgOf = (traits: number): number => (traits >> 7) & 7;
/** How often it is written with a capital, 0 to 15; even odds at 9. */
export const capitalOf = (traits: number): number => (traits >> 10) & 15;
/** 1 (rare) to 7. */
export const frequencyOf = (traits: number): number => (traits >> 14) & 7;
/** Rank as a given name (low two bits) and as a family name (high two). */
export const ranksOf = (traits: number): number => (traits >> 17) & 15;
/** Words of like meaning share one of 512 clusters. */
export const clusterOf = (traits: number): number => (traits >> 21) & 511;

/** A rare word keeps four bits of its traits: two for a person, one for a place and one for a capital. */
export const toBrief = (traits: number): number =>
  (personOf(traits) >> 2) | (placeOf(traits) >= 4 ? 4 : 0) | (capitalOf(traits) >= 9 ? 8 : 0);
export const fromBrief = (brief: number): number =>
  (4 * (brief & 3) + 1) |
  ((brief & 4 ? 5 : 0) << WORD_BITS.place) |
  ((brief & 8 ? 12 : 4) << WORD_BITS.capital) |
  (1 << WORD_BITS.frequency);

export const CHARACTER_BITS = { simple: 0, family: 16, given: 19, sound: 22, frequency: 25 } as const;

/** The simplified form of a Chinese character. */
export const simpleOf = (traits: number): number => traits & 0xffff;
/** How likely it is in a family name, a given name, or a foreign sound (in Japanese, a place); each 0 to 7. */
export const familyOf = (traits: number): number => (traits >> 16) & 7;
export const givenOf = (traits: number): number => (traits >> 19) & 7;
export const soundOf = (traits: number): number => (traits >> 22) & 7;
/** How often it is a word by itself, 0 to 7. */
export const aloneOf = (traits: number): number => (traits >> 25) & 7;

/** A public figure's name that hardly anyone else has, and one that many do. */
export const FAMOUS = 1;
export const SHARED = 2;
/** A business that sounds like a person, and an AI assistant. */
export const BRAND = 3;
export const ASSISTANT = 4;
export const isPerson = (fame: number): boolean => fame === FAMOUS || fame === SHARED;
