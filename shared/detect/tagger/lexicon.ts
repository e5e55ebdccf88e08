import figures from "../../../rules/model/figures.json";
import han from "../../../rules/model/han-words.json";
import latin from "../../../rules/model/latin-words.json";
import { unpack } from "./packing.ts";
import { Table } from "./table.ts";

export const LATIN_WORDS = new Table(latin);
export const HAN_WORDS = new Table(han.words);
/** The traits of each character from U+4E00. */
export const HAN_CHARACTERS = new Int32Array(unpack(han.characters));

/** FAMOUS, SHARED, BRAND or ASSISTANT, by the hash of a name's letters. */
export const FIGURES = new Table(figures);
