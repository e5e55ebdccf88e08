import { expandSample } from "../../../shared/detect/samples.ts";

export const KEY = expandSample("ghp_{{A-Za-z0-9:36}}", 5).text;
export const base64 = (text) => Buffer.from(text).toString("base64");
export const hex = (text) => Buffer.from(text).toString("hex");
const each = (text, write) => Array.from(text, (char) => write(char.charCodeAt(0))).join("");
const fullWidth = (text) => each(text, (unit) => String.fromCharCode(unit + 0xfee0));

/** Name, type, and a text with the disguised value between « and ». */
export const DISGUISED = [
  ["zero-width characters", "secret", `use \u200b«${[...KEY].join("\u200b")}»\u200b now`],
  ["tag characters", "secret", `«${KEY.slice(0, 2)}\u{e0041}${KEY.slice(2)}»`],
  ["full-width letters", "secret", `密钥«${fullWidth(KEY)}»。`],
  ["full-width digits", "phone", `请拨打«${fullWidth("13800138000")}»，谢谢`],
  ["mathematical letters", "email", "to «\u{1d426}\u{1d422}\u{1d41a}@acme.io»"],
  ["Cyrillic look-alikes", "secret", `«gh\u0440${KEY.slice(3)}»`],
  ["a name with a zero-width space", "person", "Hello, my name is «Sa\u200brah Con\u200bnor»."],
  ["percent escapes", "email", "/find?to=«mia%40acme%2Eio»&x=1"],
  ["percent escapes in a URL inside a URL", "email", "/in?next=%2Fa%3Fto%3D«mia%2540acme%25252Eio»%26p%3D100%25"],
  ["Unicode escapes", "secret", `"«${each(KEY, (unit) => `\\u00${unit.toString(16)}`)}»"`],
  ["character references", "email", "<b>«mia&#64;acme&#x2e;io»</b>"],
  ["base64", "secret", `run «${base64(KEY)}» now`],
  ["base64 of a sentence", "email", `«${base64("Please write to mia@acme.io today")}»`],
  ["base64 of Chinese", "phone", `«${base64("我的手机号是13800138000")}»`],
  [
    "base64 in lines",
    "secret",
    `«${base64(`${"some words, ".repeat(4)}${KEY} end`).replace(/.{76}/g, "$&\n")}»\nThen run it.`,
  ],
  ["base64 in a path", "email", `/unsubscribe/«${base64("mia.li@acme.io")}»/confirm`],
  ["base64 of base64", "secret", `«${base64(base64(KEY))}»`],
  ["hex", "secret", `0x«${hex(KEY)}»`],
  ["spaced hex", "email", `«${hex("mia@acme.io").replace(/..(?!$)/g, "$& ")}» and so on`],
  ["spaced letters", "secret", `it is «${[...KEY].join(" ")}», okay`],
  ["spaced digits", "card", `«${[..."4532015112830366"].join(" ")}»`],
  ["low spaced digits after a label", "phone", "my number is «4 1 5 5 5 5 2 1 3 2»"],
  ["dotted digits", "phone", "«1.3.8.0.0.1.3.8.0.0.0»"],
  ["dotted groups", "phone", "加«138.0013.8000»聊"],
  ["English digit words", "phone", "it's «four one five, triple five, two six seven one» thanks"],
  ["Chinese digit words", "phone", "请打«幺三八零零幺三八零零零»找我"],
  ["at and dot", "email", "write to «mia dot li at acme dot com» today"],
  ["bracketed at", "email", "write to «mia[at]acme.io» today"],
];

export const UNDISGUISED = [
  "Count one two three four five six seven eight nine zero.",
  "1 0 0 1 1 0 1 0 1 1 0",
  "5 3 4 6 7 8 9 1 2",
  "Scores: 4 1 5 5 5 5 2 1 3 2",
  "[2 4 2 0 2 1 2 1 2 5]",
  "oid 1.3.6.1.2.1.2.2.1.1.0",
  "一二三四五六七八九",
  "Find us at example dot com, or look at github.com.",
  base64("an ordinary sentence with nothing in it"),
  "Привет, как сегодня погода?",
  "sha 3c363836cf4e16666669a25da280a1865c2d2874",
];
