const AMOUNT =
  /^([^\d-]{0,4}?)(\d[\d,. ]*?)(?: ?(k|w|m|thousand|million|lakhs?|lpa|千|万))?((?: [a-z]{3,7})?| ?[€£$]|美?元|块)$/i;
const MULTIPLES: Record<string, number> = {
  k: 1e3,
  thousand: 1e3,
  千: 1e3,
  w: 1e4,
  万: 1e4,
  lakh: 1e5,
  lakhs: 1e5,
  lpa: 1e5,
  m: 1e6,
  million: 1e6,
};
const LARGEST_AMOUNT = 1e15;

/** A separator before one or two last digits is the decimal mark, in `1,234.50` and `1.234,50` alike. */
function parseNumber(written: string): number {
  const fraction = /[.,](\d{1,2})$/.exec(written);
  return Number(`${written.slice(0, fraction?.index).replace(/\D/g, "")}.${fraction?.[1] ?? 0}`);
}

const CHINESE_DIGITS = "零一二三四五六七八九";
const CHINESE_UNITS: Record<string, number> = { 十: 10, 百: 100, 千: 1000, 万: 10_000 };

/** A last digit with no unit counts in the next unit down: 一万五 is 15,000. */
function parseChinese(numeral: string): number {
  let total = 0;
  let digit = 0;
  let unit = 10;
  for (const char of numeral.replaceAll("两", "二")) {
    if (char in CHINESE_UNITS) {
      unit = CHINESE_UNITS[char];
      total = char === "万" ? (total + digit) * unit : total + (digit || 1) * unit;
    }
    digit = Math.max(0, CHINESE_DIGITS.indexOf(char));
  }
  return total + (digit * unit) / 10;
}

/** An amount's size, and the currency around it. */
export function parseAmount(
  value: string,
): { before: string; digits: string; amount: number; after: string } | undefined {
  const parts = AMOUNT.exec(
    value.replace(/^[一二两三四五六七八九十][一二两三四五六七八九十百千万]*/, (numeral) =>
      String(parseChinese(numeral)),
    ),
  );
  if (!parts) return undefined;
  const [, before, digits, multiple = "", after] = parts;
  const amount = Math.round(100 * parseNumber(digits) * (MULTIPLES[multiple.toLowerCase()] ?? 1)) / 100;
  return amount < LARGEST_AMOUNT ? { before, digits, amount, after } : undefined;
}
