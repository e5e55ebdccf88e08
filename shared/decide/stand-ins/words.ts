import type { Dice } from "./dice.ts";

const list = (words: string): string[] => words.trim().split(/\s+/);

/** Borne by women and men alike, so that a stand-in says nothing false about either. None is also a word or a country. */
const GIVEN_NAMES = list(`addison adrian ainsley alexis arden ariel ashton aubrey avery bailey blaine blair blake
  brett cameron carey carson casey charlie chandler corey courtney dana darby darcy devon dylan eden ellery elliot ellis
  emerson emery finley frankie hadley harley harper hayden hollis jackie jamie jesse jody jules keegan kelly kelsey kendall
  kerry lennon leslie lindsay logan loren mackenzie marley marlowe micah monroe morgan noel parker payton peyton quincy quinn
  reagan reese remy riley rory rowan sasha sawyer shannon shawn shelby sidney skyler spencer stacy taylor teagan terry toby
  tracy tyler whitney`);
const HEADS =
  list(`ald ander ash bart bel ben berk black blan brad bram brent brock cal cart chad clay col cran cros dal
  dar den dun eld elm ever fair farn fen gar glad good had hal hart haw hazel hol kings kirk lang lath lind lock mar mel
  mid mil nor oak pem pen pres rad ram red ridg rock ruth sal sed shel stan stock thorn town tre wake wal war went west
  whit win wood wyn yar`);
const SURNAME_ENDS = list(`berg by cott croft den dell er field ford ham hurst ing kins lake ley low man mere mond more
  ridge sby sey shaw son stead stone ton well wick win worth`);
const TOWN_ENDS = list("borough bridge brook burg bury chester dale gate haven mouth port side vale view ville water");
const REGION_ENDS = list("shire land march");

/** An onset and a vowel make a syllable, and a word may close with one of the last. */
type Sounds = [script: RegExp, onsets: string[], vowels: string[], closes: string[]];

const LATIN: Sounds = [
  /./,
  list("b br c d dr f g gr h j k l m n p qu r s st t tr v w z"),
  list("a e i o u ar el en or is"),
  list("n r l s th x m k"),
];

const OTHER_SCRIPTS: Sounds[] = [
  [/[\u0400-\u04ff]/, [..."бвгдзклмнпрстф"], [..."аеиоу"], list("нов вин рев лин")],
  [/[\u0370-\u03ff]/, [..."βγδζθκλμνπρστφ"], [..."αεηιο"], list("νης κος ρας")],
  [/[\u0590-\u05ff]/, [..."בגדזלמנסקרשת"], ["", ..."וי"], [..."ןלרי"]],
  [/[\u0600-\u06ff]/, [..."بتجحدرزسفقكلمن"], ["", ..."اوي"], [..."نرلي"]],
  [/[\u0900-\u097f]/, [..."कगचजतदनपबमरलवस"], ["", ..."ािीुे"], [..."नरलश"]],
  [/[\u0e00-\u0e7f]/, [..."กจชดตนบพมรลวส"], [..."าิีุ"], [..."นรลม"]],
  [/[\u3040-\u309f]/, [..."かきくさしたちなにはまみやゆらりわ"], [""], [..."こみとや"]],
  [/[\u30a0-\u30ff]/, [..."カキクサシタチナニハマミヤユラリワ"], [""], [..."ンルスト"]],
];

/** A family name and two characters of a given name. */
const THREE_CHARACTER_NAMES: [script: RegExp, families: string, given: string][] = [
  [
    /[\uac00-\ud7af]/,
    "강고권남노류문배백서손송신심안양오유윤임장전조차한허홍황",
    "건규나다도라린민빈서선솔수시아연영예우원윤율은재준지채태하현호희",
  ],
  [
    /[\u3400-\u9fff]/,
    "赵钱孙周吴郑冯陈褚卫蒋沈韩杨朱秦许何吕施孔曹严魏陶姜戚谢邹柏窦苏潘葛范彭鲁韦苗俞",
    "安柏辰澄川岱芳枫涵翰昊禾泓嘉瑾靖岚朗霖凌茂铭沐楠宁鹏祺谦清荣睿杉舒松棠彤婉薇维曦翔欣轩雅彦瑶怡逸颖宇悦云泽哲芷卓梓",
  ],
];

const capitalised = (word: string): string => word[0].toUpperCase() + word.slice(1);

/** Joins two halves of a name without doubling a letter. */
const join = (head: string, end: string): string => (head.endsWith(end[0]) ? head + end.slice(1) : head + end);

/** A made-up word, one of millions in most scripts, in the script of `sample`. */
export function inventedWord(sample: string, dice: Dice): string {
  const compact = THREE_CHARACTER_NAMES.find(([script]) => script.test(sample));
  if (compact) return dice.pick(compact[1]) + dice.pick(compact[2]) + dice.pick(compact[2]);
  const [, onsets, vowels, closes] = OTHER_SCRIPTS.find(([script]) => script.test(sample)) ?? LATIN;
  const syllables = Array.from({ length: 3 }, () => dice.pick(onsets) + dice.pick(vowels));
  return capitalised(syllables.join("") + dice.pick(closes));
}

export const isLatin = (text: string): boolean => !/[\u0370-\u1dff\u3040-\ud7af]/.test(text);

export const surname = (dice: Dice): string => capitalised(join(dice.pick(HEADS), dice.pick(SURNAME_ENDS)));
export const givenName = (dice: Dice): string => capitalised(dice.pick(GIVEN_NAMES));
export const townName = (dice: Dice): string => capitalised(join(dice.pick(HEADS), dice.pick(TOWN_ENDS)));
export const regionName = (dice: Dice): string => capitalised(join(dice.pick(HEADS), dice.pick(REGION_ENDS)));

let familiarWords: ReadonlySet<string> | undefined;

/** Whether a word in small letters is one of the few thousand that a stand-in may be and a text may also hold. */
export function isFamiliarWord(word: string): boolean {
  familiarWords ??= new Set([
    ...GIVEN_NAMES,
    ...[...SURNAME_ENDS, ...TOWN_ENDS, ...REGION_ENDS].flatMap((end) => HEADS.map((head) => join(head, end))),
  ]);
  return familiarWords.has(word);
}
