const ONES = ["zero|oh", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
const TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(" ");
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const ORDINALS =
  `first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
  fifteenth sixteenth seventeenth eighteenth nineteenth twentieth`.split(/\s+/);
const CHINESE = ["零〇洞", "一幺壹", "二两贰", "三叁", "四肆", "五伍", "六陆", "七柒拐", "八捌", "九玖勾"];
const REPEATS: Record<string, number> = { double: 2, triple: 3 };
const ZEROS: Record<string, string> = { hundred: "00", thousand: "000" };

const NUMBERS = new Map<string, string>([
  ...[...ONES, ...TEENS].flatMap((words, value) =>
    words.split("|").map((word): [string, string] => [word, `${value}`]),
  ),
  ...TENS.map((word, at): [string, string] => [word, `${at + 2}0`]),
  ...ORDINALS.map((word, at): [string, string] => [word, `${at + 1}`]),
  ["thirtieth", "30"],
  ...CHINESE.flatMap((chars, digit) => Array.from(chars, (char): [string, string] => [char, `${digit}`])),
]);

/** Patterns for one word or character of a spoken number. */
export const NUMBER_WORD = `(?:(?:double|triple) )?(?:${[...TEENS, ...TENS, ...ONES, ...Object.keys(ZEROS)].join("|")})`;
export const ORDINAL_WORD = `(?:(?:twenty|thirty)[ -])?(?:${ORDINALS.join("|")}|thirtieth)`;
export const DIGIT_CHAR = `[${CHINESE.join("")}]`;

const TOKEN = new RegExp(`[a-z]{2,}|${DIGIT_CHAR}|[\\dx]|[,.]`, "g");

/** Whether the words go up or down in equal steps, as in "ten, twenty, thirty". */
export function isSpokenCounting(text: string): boolean {
  const numbers = (text.toLowerCase().match(TOKEN) ?? []).flatMap((token) => NUMBERS.get(token) ?? []).map(Number);
  const step = numbers[1] - numbers[0];
  return numbers.length > 4 && numbers.every((number, at) => number === numbers[0] + at * step);
}

/**
 * The digits of a number as people say it. A word fills the zeros that the word before it left open, unless a pause
 * comes between: "seventy-three oh two" is 7302, "four hundred twelve" 412, and "eight hundred, five five" 80055.
 */
export function spokenDigits(text: string): string {
  const tokens = text.toLowerCase().match(TOKEN) ?? [];
  // In a long number the digits after "hundred" are new ones: "eight hundred five five five".
  const isShort = tokens.length <= 5;
  let digits = "";
  let times = 1;
  let open = 0;
  for (const token of tokens) {
    const number = Object.hasOwn(ZEROS, token) ? ZEROS[token] : NUMBERS.get(token);
    if (number === undefined) {
      if (/^[\dx]$/.test(token)) digits += token;
      if (token !== "and") open = 0;
    } else {
      const fills = number.length <= open && number[0] !== "0";
      digits = (fills ? digits.slice(0, -number.length) : digits) + number.repeat(times);
      open = number[0] === "0" ? Number(isShort && number !== "0") * number.length : Number(/^[2-9]0$/.test(number));
    }
    times = Object.hasOwn(REPEATS, token) ? REPEATS[token] : 1;
  }
  return digits;
}
