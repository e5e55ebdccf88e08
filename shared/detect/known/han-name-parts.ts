import { simplify } from "../tagger/characters.ts";
import { COMPOUND_FAMILY_NAMES } from "../tagger/han-candidates.ts";
import { HAN_FIRST } from "../tagger/letters.ts";
import { HAN_CHARACTERS } from "../tagger/lexicon.ts";
import { familyOf } from "../tagger/traits.ts";
import type { NameWord } from "./name-words.ts";

const HAN_NAME = /^[\u4e00-\u9fff]{1,4}$/;
/** On the lexicon's scale. Two characters are as often a given name, so their first must be a common family name. */
const [RARE_FAMILY, COMMON_FAMILY] = [2, 4];

/** One character that stands by itself, or where only a family name would. */
export const LONE_CHARACTER =
  /[\u4e00-\u9fff](?:(?<![\u4e00-\u9fff].)(?![\u4e00-\u9fff])|(?<=姓.)|(?=先生|女士|小姐|太太|老师|经理|医生))/g;

function familyLength(name: string): number {
  const start = simplify(name.slice(0, 2));
  if (start.length === 2 && COMPOUND_FAMILY_NAMES.includes(start)) return 2;
  const family = familyOf(HAN_CHARACTERS[start.charCodeAt(0) - HAN_FIRST] ?? 0);
  return name.length <= 3 && family >= (name.length === 2 ? COMMON_FAMILY : RARE_FAMILY) ? 1 : 0;
}

/** Divides 王小明 into 王 and 小明, so that 王先生 is seen to be the same person. Nothing where no family name shows. */
export function partsOfHanName(name: string): NameWord[] | undefined {
  const end = HAN_NAME.test(name) ? familyLength(name) : 0;
  if (end === 0) return undefined;
  const family = { start: 0, end, role: "surname" } as const;
  return end === name.length ? [family] : [family, { start: end, end: name.length, role: "first_name" }];
}
