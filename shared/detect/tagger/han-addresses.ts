import type { Span } from "../types.ts";
import { type Characters, MARGIN, simplify } from "./characters.ts";
import { frequencyOf, isDivision, placeOf } from "./traits.ts";

const REACH_UNITS = 48;

/** An address is looked for only around one of these characters. */
const ANCHORS = new Uint8Array(0x10000);
const LABELLING = 1;
const NUMBERING = 2;
const NAMING = 3;
for (const [characters, anchor] of [
  ["址", LABELLING],
  ["号弄栋幢室座楼层单", NUMBERING],
  ["路街道巷村镇乡胡", NAMING],
] as const) {
  for (const character of characters) ANCHORS[character.charCodeAt(0)] = anchor;
}

const NUMBER = "(?:[0-9０-９]{1,5}(?:[-－之][0-9]{1,4})?|[一二三四五六七八九十百零〇]{1,5})";
const PART = "[\\u4e00-\\u9fffA-Za-z0-9０-９#－—·-]";
const ROAD =
  "(?:(?<![条线思走铁])路|街|大道|[^知味报频渠轨通赛难]道|巷|弄|胡同|条|里|村|屯|庄|营|园|苑|区|段|桥|门外?|城|湾)";
const INDOORS = `(?:[A-Za-z]?${NUMBER}|[A-Za-z])(?:号楼|号院|栋|幢|座|单元|楼|层|室)`;

const NUMBERED = new RegExp(
  `${ROAD}[东西南北中甲乙丙丁副]{0,2} ?${NUMBER} ?(?:号(?![线门机出])|弄|巷)|(?:小区|花园|大厦|公寓|广场|中心|苑|园|城|村|里|庭|府|湾|期|区)${INDOORS}`,
);
const NESTED =
  /[^小社景地市学校园](?:区|县|市).{0,12}?[^高铁道线公走马思网电出套一的条逛上](?:路|街|大道|胡同|巷|村)(?![线由径程上])|[区县].{1,6}[镇乡]/;
const INTRODUCED =
  /(?:地址|住址|地点)(?:就|也|都)?(?:是在|是|在|为|位于|改为|改成|改到|[:：])[:：，, ]{0,2}$|(?:住在|家住|现住|寄到|寄往|寄至|送到|送至|搬到|位于)$/;
const LABEL = /(?:地址|住址)(?:就|也|都)?(?:是在|是|在|为|位于|改为|改成|改到|[:：])[:：，, ]{0,2}/g;
const LEAD_IN = /^.*(?:[是在于到至往的了给从去住离和与跟寄送为]|地址)/;
const PLACE_WORD = /[路街巷村镇乡区县号楼层门桥园厦侧]|大道|胡同|广场|中心/;
const TAIL = new RegExp(
  `^${PART}{0,40}(?:[路街巷弄村镇乡号楼层室座栋幢院园苑厦内口侧旁角端段桥门馆店米处]|大道|胡同|单元|广场|中心|小区|公寓|对面|隔壁|[路街口米角][东西南北]{1,2}|[楼层元座栋幢号][A-Za-z]?[0-9][0-9A-Za-z-]{0,5}(?![0-9]))`,
);
const STOP =
  /[的是了吗呢吧啊哦呀请我你您他她们这那很还也就要]|电话|手机|联系|邮编|收件|评分|营业|开会|见面|签收|举行|办理|可以|有[一个]/;
const NOTE = /^ ?[(（][^()（）\n]{1,40}[)）]/;
const DIRECTIONS = new RegExp(
  `^[，,、 ](?:近${PART}{2,16}|${PART}{0,20}(?:对面|[东西南北][侧角]|路[东西南北]|[0-9]米|交叉口|${INDOORS}|[园院场厦]内))(?!${PART})`,
);
const RUN_BEFORE = new RegExp(`(?:${PART}| (?=[0-9号])){0,${REACH_UNITS}}$`);
const RUN_AFTER = new RegExp(`^(?:${PART}| (?=[0-9号])){0,${REACH_UNITS}}`);

const NUMERALS = "一二三四五六七八九十";

/** A cheap test of an anchor's surroundings, which most uses of these common characters fail. */
function isPromising(text: Characters, at: number, anchor: number): boolean {
  if (anchor === LABELLING) return true;
  const before = text.unit(at - 1);
  if (anchor === NUMBERING)
    return before === 0x30 || before === 0x61 || before === 0x20 || NUMERALS.includes(String.fromCharCode(before));
  const isInWord = (word: number): boolean => frequencyOf(word) >= 4 && placeOf(word) < 3;
  return !isInWord(text.pair(at - 1)) && !isInWord(text.pair(at));
}

/** Where an address begins within a clause: at its first province, city or county, or else after the verb. */
function startWithin(text: Characters, clause: string, offset: number, coreAt: number): number {
  const head = clause.slice(0, coreAt);
  for (let at = 0; at < coreAt; at++) {
    for (let length = 2; length <= 4; length++) {
      const isRegion =
        isDivision(text.word(offset + at + MARGIN, offset + at + length + MARGIN)) ||
        (length === 2 && /[省市县]/.test(head.charAt(at + 2)) && placeOf(text.pair(offset + at + MARGIN)) >= 5);
      if (isRegion && !/[是在到的了]/.test(head.slice(at + length))) return at;
    }
  }
  return Math.max(LEAD_IN.exec(head.slice(0, -1).replace(/和平|[颐永太雍人]和/g, "××"))?.[0].length ?? 0, coreAt - 12);
}

/** Takes in what follows the address proper: "（近地铁站）", "，大厦对面". */
function withDirections(plain: string, addressEnd: number): number {
  let end = addressEnd;
  for (let parts = 0; parts < 4; parts++) {
    const rest = plain.slice(end);
    const note = NOTE.exec(rest)?.[0];
    const more = note ?? DIRECTIONS.exec(rest)?.[0] ?? (parts > 0 ? TAIL.exec(rest)?.[0] : undefined);
    if (more === undefined || (note === undefined ? STOP.test(more) : /[0-9]{7}|电话|收/.test(note))) break;
    end += more.length;
  }
  return end;
}

/** The address in the clause around an anchor, as offsets in `plain`, which begins at `offset` in the window. */
function addressAround(text: Characters, plain: string, offset: number, anchor: number): Span | number {
  LABEL.lastIndex = Math.max(0, anchor - 1);
  const label = plain[anchor] === "址" ? LABEL.exec(plain) : null;
  const isLabelled = label?.index === anchor - 1;
  const from = isLabelled ? LABEL.lastIndex : anchor - (RUN_BEFORE.exec(plain.slice(0, anchor))?.[0].length ?? 0);
  const middle = Math.max(from, anchor);
  const clause = plain.slice(from, middle + (RUN_AFTER.exec(plain.slice(middle))?.[0].length ?? 0));
  const core = NUMBERED.exec(clause) ?? NESTED.exec(clause);
  const coreAt = core?.index ?? 0;
  const coreEnd = coreAt + (core?.[0].length ?? 0);
  const start = isLabelled ? 0 : startWithin(text, clause, offset + from, coreAt + 1);
  const stop = STOP.exec(clause.slice(coreEnd));
  const rest = clause.slice(coreEnd, stop ? coreEnd + stop.index : undefined);
  const isWhole = isLabelled && stop === null;
  const end = coreEnd + (isWhole ? rest.length : (TAIL.exec(rest)?.[0].length ?? 0));
  const address = clause.slice(start, end);
  const isAddress = isLabelled
    ? address.length >= 4 && PLACE_WORD.test(address) && !/什么|哪|多少/.test(address)
    : core !== null &&
      !/[的是了吗]/.test(address) &&
      (NUMBERED.test(address) ||
        hasRegion(text, offset + from + start) ||
        INTRODUCED.test(plain.slice(0, from + start)));
  return isAddress ? { start: from + start, end: withDirections(plain, from + end) } : from + clause.length;
}

const hasRegion = (text: Characters, at: number): boolean =>
  [2, 3, 4].some((length) => isDivision(text.word(at + MARGIN, at + MARGIN + length)));

/** Finds Chinese street addresses: a road with a number, a road within a district, or what a label calls an address. */
export function findHanAddresses(text: Characters, source: string): Span[] {
  const addresses: Span[] = [];
  let floor = 0;
  for (let at = 0; at < source.length; at++) {
    const anchor = ANCHORS[text.unit(at + MARGIN)];
    if (anchor === 0 || !isPromising(text, at + MARGIN, anchor)) continue;
    const offset = Math.max(floor, at - REACH_UNITS);
    const found = addressAround(text, simplify(source.slice(offset, at + 2 * REACH_UNITS)), offset, at - offset);
    if (typeof found === "number") {
      if (anchor !== LABELLING) at = Math.max(at, offset + found - 1);
    } else {
      floor = offset + found.end;
      addresses.push({ start: offset + found.start, end: floor });
      at = Math.max(at, floor - 1);
    }
  }
  return addresses;
}
