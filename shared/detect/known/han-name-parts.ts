import { characterTraits, simplify } from "../tagger/characters.ts";
import { hashLetters } from "../tagger/letters.ts";
import { lexiconOf } from "../tagger/lexicon.ts";
import { familyOf, frequencyOf, orgOf as tagOf } from "../tagger/traits.ts";
import type { NameWord } from "./name-words.ts";

const COMPOUND_FAMILY_NAMES = new Set(
  "欧阳 司马 上官 诸葛 东方 皇甫 尉迟 公孙 慕容 司徒 令狐 夏侯 长孙 宇文 端木 南宫 西门 轩辕 独孤 呼延 澹台 闻人 申屠 司空 남궁 황보 제갈 선우 독고 사공 서문".split(
    " ",
  ),
);
const HAN_NAME = /^[\u4e00-\u9fff]{1,4}$/;
const JAPANESE_NAME = /^[\u4e00-\u9fff][\u4e00-\u9fff々ぁ-んケノ]{1,6}$/;
const KOREAN_NAME = /^[가-힣]{3,4}$/;
/** The Japanese lexicon's part of speech for a family name, and the frequency of a common one. */
const [FAMILY_TAG, COMMON_WORD] = [1, 3];
/** On the lexicon's scale. Two characters are as often a given name, so their first must be a common family name. */
const [RARE_FAMILY, COMMON_FAMILY] = [2, 4];

/** One character that stands by itself, or where only a family name would. */
export const LONE_CHARACTER =
  /[\u4e00-\u9fff](?:(?<![\u4e00-\u9fff].)(?![\u4e00-\u9fff])|(?<=姓.)|(?=先生|女士|小姐|太太|老师|经理|医生))/g;

function chineseFamily(name: string): number {
  const start = simplify(name.slice(0, 2));
  if (COMPOUND_FAMILY_NAMES.has(start)) return 2;
  const family = familyOf(characterTraits(lexiconOf("zh"))[start.charCodeAt(0)]);
  return name.length <= 3 && family >= (name.length === 2 ? COMMON_FAMILY : RARE_FAMILY) ? 1 : 0;
}

function japaneseFamily(name: string, leastFrequency: number): number {
  const isFamily = (length: number): boolean => {
    const traits = lexiconOf("ja").words.get(hashLetters(name.slice(0, length)));
    return length <= name.length && tagOf(traits) === FAMILY_TAG && frequencyOf(traits) >= leastFrequency;
  };
  return [3, 2].find(isFamily) ?? 0;
}

function koreanFamily(name: string): number {
  if (name.length === 4 && COMPOUND_FAMILY_NAMES.has(name.slice(0, 2))) return 2;
  return name.length === 3 && familyOf(characterTraits(lexiconOf("ko"))[name.charCodeAt(0)]) >= RARE_FAMILY ? 1 : 0;
}

/** 田中実 could be Chinese, so a Japanese family name has to be common to win over a Chinese one. */
function familyLength(name: string): number {
  if (KOREAN_NAME.test(name)) return koreanFamily(name);
  const chinese = HAN_NAME.test(name) ? chineseFamily(name) : 0;
  return (JAPANESE_NAME.test(name) && japaneseFamily(name, chinese === 0 ? 1 : COMMON_WORD)) || chinese;
}

/**
 * Divides 王小明 into 王 and 小明, so that 王先生 is seen to be the same person; likewise 山田太郎 and 김민수. Nothing where no
 * family name shows.
 */
export function partsOfHanName(name: string): NameWord[] | undefined {
  const end = familyLength(name);
  if (end === 0) return undefined;
  const family = { start: 0, end, role: "surname" } as const;
  return end === name.length ? [family] : [family, { start: end, end: name.length, role: "first_name" }];
}
