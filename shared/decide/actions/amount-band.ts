import { parseAmount } from "../../detect/known/amounts.ts";

const STEPS = [1, 2, 5, 10];

const grouped = (amount: number): string => String(amount).replace(/\B(?=(?:\d{3})+$)/g, ",");

const LOCAL_CURRENCY = / ?(?:[円원₽₩]|руб[а-я]*\.?|р\.?|zł(?:otych)?)$/i;
const MYRIAD_SUM = /^(?:\d[\d,.]{0,12}[百千万億백천만억]{0,2} ?){1,4}$/;
const UNITS: Record<string, number> = { 百: 100, 백: 100, 千: 1e3, 천: 1e3, 万: 1e4, 만: 1e4, 億: 1e8, 억: 1e8 };

/** `1억 2천만` is 1 × 100,000,000 and 2 × 1,000 × 10,000. */
function sumOfMyriads(written: string): number {
  let [total, group] = [0, 0];
  for (const [, digits, small, large] of written.matchAll(/([\d,.]+)([百千백천])?([万億만억])?/g)) {
    group += Number(digits.replaceAll(",", "")) * (UNITS[small] ?? 1);
    if (large) [total, group] = [total + group * UNITS[large], 0];
  }
  return Math.round(total + group);
}

/** A Russian, Polish, Korean or Japanese sum. */
function parseLocal(value: string): ReturnType<typeof parseAmount> {
  const after = LOCAL_CURRENCY.exec(value)?.[0] ?? "";
  const sum = value.slice(0, value.length - after.length).normalize("NFKC");
  const parsed = parseAmount(
    MYRIAD_SUM.test(sum) && /[^\d,. ]/.test(sum)
      ? String(sumOfMyriads(sum))
      : sum.replace(/(?:ты[сщ][а-я]*|[кт]|tys[a-zęą]*)\.?$/i, "k").replace(/(?:млн\.?|миллион[а-я]*)$/i, "m"),
  );
  return parsed && { ...parsed, after: parsed.after + after };
}

/** The band, in steps of 1, 2 and 5, that holds an amount: `$85,000` is in `$50,000-$100,000`. */
export function bandOf(value: string): string | undefined {
  const parsed = parseAmount(value) ?? parseLocal(value);
  if (!parsed) return undefined;
  const { before, digits, amount, after } = parsed;
  if (amount < 10) return `${before}0-${before}10${after}`;
  const scale = 10 ** (String(Math.floor(amount)).length - 1);
  const upper = STEPS.findIndex((step) => step * scale > amount);
  // A comma that the amount did not have would give a table a new column.
  const write = digits.includes(",") ? grouped : String;
  return `${before}${write(STEPS[upper - 1] * scale)}-${before}${write(STEPS[upper] * scale)}${after}`;
}
