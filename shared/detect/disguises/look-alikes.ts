/** Characters that show nothing: soft hyphen, joiners, direction marks, variation selectors, tag characters. */
export const INVISIBLE =
  "[\\u00ad\\u034f\\u180e\\u200b-\\u200f\\u202a-\\u202e\\u2060-\\u2064\\u2066-\\u2069\\ufe00-\\ufe0e\\ufeff]|\\udb40[\\udc00-\\udc7f]";

/** Cyrillic and Greek letters that are drawn like Latin ones. */
const FOREIGN_LETTERS =
  "\u0410\u0412\u0415\u041a\u041c\u041d\u041e\u0420\u0421\u0422\u0423\u0425\u0405\u0406\u0408" +
  "\u0430\u0435\u043e\u0440\u0441\u0443\u0445\u0455\u0456\u0458\u04bb\u0501\u051b\u051d" +
  "\u0391\u0392\u0395\u0396\u0397\u0399\u039a\u039c\u039d\u039f\u03a1\u03a4\u03a5\u03a7\u03bf\u03bd\u03b1";
const LATIN_LETTERS = "ABEKMHOPCTYXSIJaeopcyxsijhdqwABEZHIKMNOPTYXova";
const DASHES = "\u2010\u2011\u2012\u2013\u2212";
const FIXED_SPACES = "\u00a0\u2007\u2009\u202f";
/** The zeros of Arabic-Indic, Persian and Devanagari. */
const ZEROS = [0x660, 0x6f0, 0x966];

export const FOREIGN_LETTER = `[${FOREIGN_LETTERS}]`;

/**
 * Other ways to write an ASCII character: full-width, mathematical and circled forms, dashes, spaces and digits.
 * Full-width commas, colons and brackets are left out, since Chinese prose is full of them.
 */
export const VARIANT = `[＃-＆＊＋－-９＝＠-ｚ①-⑨Ⓐ-⓪${DASHES}${FIXED_SPACES}\\u0660-\\u0669\\u06f0-\\u06f9\\u0966-\\u096f]|\\ud835[\\udc00-\\udea3\\udfce-\\udfff]`;

const PLAIN = new Map<string, string>([
  ...Array.from(FOREIGN_LETTERS, (letter, i): [string, string] => [letter, LATIN_LETTERS[i]]),
  ...Array.from(DASHES, (dash): [string, string] => [dash, "-"]),
  ...ZEROS.flatMap((zero) =>
    Array.from("0123456789", (digit, i): [string, string] => [String.fromCharCode(zero + i), digit]),
  ),
]);

/** The ASCII character that a variant or a foreign letter passes for. */
export const plainChar = (char: string): string => PLAIN.get(char) ?? char.normalize("NFKC");
