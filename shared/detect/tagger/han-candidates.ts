import { type Characters, MARGIN, MIDDLE_DOT } from "./characters.ts";
import { WordSet } from "./letters.ts";
import { aloneOf, familyOf, frequencyOf, givenOf, personOf, simpleOf, soundOf } from "./traits.ts";

/** How a candidate came about: 王小明, 欧阳娜娜, the 王 of 王先生, 老王 or 志强, 约翰·史密斯. */
export const FULL = 0;
export const COMPOUND = 1;
export const FAMILY = 2;
export const FAMILIAR = 3;
export const FOREIGN = 4;
/** Whatever stands between "我叫" and the next mark. */
export const INTRODUCED = 5;

export type CandidateVisitor = (start: number, end: number, kind: number) => void;

const LONGEST_FOREIGN_UNITS = 24;

/** A few words, with a table of their first characters that settles most tests without a hash. */
class Openings {
  readonly #firsts = new Uint8Array(0x10000);
  readonly #words: WordSet;

  constructor(spaced: string) {
    this.#words = new WordSet(spaced);
    for (const word of spaced.split(/\s+/)) this.#firsts[word.charCodeAt(0)] |= word.length;
  }

  /** Whether one of the words, of one or two characters, begins here. */
  beginsAt(text: Characters, at: number): boolean {
    const lengths = this.#firsts[text.unit(at)];
    return lengths !== 0 && ((lengths & 1) === 1 || this.#words.has(text.hash(at, at + 2)));
  }
}

export const COMPOUND_FAMILY_NAMES = `欧阳 司马 上官 诸葛 东方 皇甫 尉迟 公孙 慕容 司徒 令狐 夏侯 长孙 宇文 端木 南宫 西门 轩辕 独孤
  呼延 澹台 闻人 申屠 司空 佐藤 铃木 高桥 田中 渡边 伊藤 山本 中村 小林 加藤 吉田 山田 松本 井上 木村 山口 小泉 安倍 村上 宫崎 川端
  夏目 织田 德川 丰臣 斋藤 清水 山崎 池田 桥本 石川 前田 藤田 冈田 岸田 福田`;
const COMPOUND_FAMILIES = new Openings(COMPOUND_FAMILY_NAMES);
const TITLES =
  new Openings(`先生 女士 小姐 老师 医生 经理 总 教授 律师 主任 师傅 阿姨 同学 博士 工 姐 哥 老板 太太 院长 校长 警官 大夫
  叔 某 总监 局长 处长 科长 书记 护士 奶奶 爷爷 大爷 大妈 夫人 会计 教练 主管 部长 队长`);
const PREFIXES = new Openings("小 老 阿");

const CALLED = "叫".charCodeAt(0);
const LONGEST_INTRODUCED_UNITS = 8;
const SURNAMED = "姓".charCodeAt(0);

/** A word so common, and so unlike a name, that no name begins with it or inside it. */
const isEveryday = (word: number): boolean => frequencyOf(word) >= 4 && personOf(word) < 5;

/** Whether the character belongs to the word before it, as 程 does in 过程中, though not in 经过程伟. */
function endsAWord(text: Characters, at: number): boolean {
  const frequency = frequencyOf(text.pair(at - 1));
  return frequency >= 3 && frequency > frequencyOf(text.pair(at - 2)) + (familyOf(text.traits[at]) >= 5 ? 1 : 0);
}

/** Whether the character spells foreign sounds and little else, so that no name begins or ends next to it. */
const isOnlySound = (traits: number): boolean => soundOf(traits) >= 6 && aloneOf(traits) < 4;

function visitNative(text: Characters, at: number, visit: CandidateVisitor): void {
  const { traits } = text;
  const family = familyOf(traits[at]);
  if (text.unit(at - 1) === SURNAMED || (family >= 2 && TITLES.beginsAt(text, at + 1))) visit(at, at + 1, FAMILY);
  if (family >= 3 && PREFIXES.beginsAt(text, at - 1)) visit(at - 1, at + 1, FAMILIAR);
  const second = givenOf(traits[at + 1]);
  const third = givenOf(traits[at + 2]);
  const mayBePair = second >= 1 && family + second >= 8;
  const mayBeTriple = second >= 1 && third >= 1 && 2 * family + second + third >= 14;
  if (!mayBePair && !mayBeTriple) return;
  const isPairAWord = isEveryday(text.pair(at));
  if (isPairAWord && !(mayBeTriple && family >= 3 && third >= 5)) return;
  if (family < 7 && endsAWord(text, at)) return;
  if (mayBePair && !isPairAWord) visit(at, at + 2, FULL);
  if (mayBeTriple && (third >= 6 || !isEveryday(text.pair(at + 2))) && (family >= 5 || !isEveryday(text.pair(at + 1))))
    visit(at, at + 3, FULL);
}

/** The end of the run of characters that spell foreign sounds. One unlikely character may sit between likely ones. */
function soundsEnd(text: Characters, start: number): number {
  const { traits } = text;
  let end = start + 1;
  while (end - start < LONGEST_FOREIGN_UNITS) {
    if (soundOf(traits[end]) >= 2) end++;
    else if (text.unit(end) === MIDDLE_DOT && end + 2 < text.end) end += 2;
    else if (text.isHan(end) && aloneOf(traits[end]) < 5 && soundOf(traits[end - 1]) + soundOf(traits[end + 1]) >= 10)
      end += 2;
    else break;
  }
  return Math.min(end, text.end);
}

/** Offers the run, and the run less a few characters at either end, which may belong to the words around it. */
function visitForeign(text: Characters, runStart: number, runEnd: number, visit: CandidateVisitor): void {
  const { traits } = text;
  const whole = text.word(runStart, runEnd);
  if (frequencyOf(whole) >= 3 && personOf(whole) < 4) return;
  const isDotted = text.includes(MIDDLE_DOT, runStart, runEnd);
  for (let start = runStart; start <= runStart + 3; start++) {
    for (let end = runEnd + 1; end >= runEnd - 3 && end - start >= 2; end--) {
      if (!text.isHan(start) || !text.isHan(end - 1)) continue;
      if (start > runStart && (text.unit(start - 1) === MIDDLE_DOT || isOnlySound(traits[start - 1]))) continue;
      if (end < runEnd && (text.unit(end) === MIDDLE_DOT || isOnlySound(traits[end]))) continue;
      // A last character that spells no usual sound, as in 爱迪生, needs a known word or a dot to vouch for it.
      if (end > runEnd && !isDotted && personOf(text.word(start, end)) < 8) continue;
      let sound = 0;
      for (let at = start; at < end; at++) sound += text.unit(at) === MIDDLE_DOT ? 7 : soundOf(traits[at]);
      const length = end - start;
      if (length === 2 && isEveryday(text.pair(start))) continue;
      if (sound >= 3 * length + 3 || (sound >= 2 * length + 2 && personOf(text.word(start, end)) >= 8))
        visit(start, end, FOREIGN);
    }
  }
}

function visitIntroduced(text: Characters, start: number, visit: CandidateVisitor): void {
  let end = start;
  while (end - start <= LONGEST_INTRODUCED_UNITS && (text.isHan(end) || text.unit(end) === MIDDLE_DOT)) end++;
  if (end - start >= 2 && end - start <= LONGEST_INTRODUCED_UNITS) visit(start, end, INTRODUCED);
}

/** Offers every span that might be a name, roughly from left to right. */
export function visitCandidates(text: Characters, visit: CandidateVisitor): void {
  const { traits } = text;
  let soundsSeen = 0;
  for (let at = MARGIN; at < text.end; at++) {
    const own = traits[at];
    if (own <= 0xffff) continue;
    if (simpleOf(own) === CALLED) visitIntroduced(text, at + 1, visit);
    const next = traits[at + 1];
    const isInSounds = soundOf(own) >= 5 && isOnlySound(traits[at - 1]);
    if (familyOf(own) !== 0 && !isInSounds) visitNative(text, at, visit);
    if (at >= soundsSeen && soundOf(own) >= 2 && (soundOf(next) >= 2 || text.unit(at + 1) === MIDDLE_DOT)) {
      soundsSeen = soundsEnd(text, at);
      visitForeign(text, at, soundsSeen, visit);
    }
    if (givenOf(next) >= 4 && !isInSounds && (givenOf(own) + givenOf(next) >= 11 || PREFIXES.beginsAt(text, at))) {
      if (!isEveryday(text.pair(at))) visit(at, at + 2, FAMILIAR);
    }
    if (COMPOUND_FAMILIES.beginsAt(text, at)) {
      for (let end = at + 2; end <= at + 4 && text.isHan(end - 1); end++) visit(at, end, COMPOUND);
    }
  }
}
