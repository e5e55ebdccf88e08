import { parseAmount } from "../../detect/known/amounts.ts";

const STEPS = [1, 2, 5, 10];

const grouped = (amount: number): string => String(amount).replace(/\B(?=(?:\d{3})+$)/g, ",");

/** The band, in steps of 1, 2 and 5, that holds an amount: `$85,000` is in `$50,000-$100,000`. */
export function bandOf(value: string): string | undefined {
  const parsed = parseAmount(value);
  if (!parsed) return undefined;
  const { before, digits, amount, after } = parsed;
  if (amount < 10) return `${before}0-${before}10${after}`;
  const scale = 10 ** (String(Math.floor(amount)).length - 1);
  const upper = STEPS.findIndex((step) => step * scale > amount);
  // A comma that the amount did not have would give a table a new column.
  const write = digits.includes(",") ? grouped : String;
  return `${before}${write(STEPS[upper - 1] * scale)}-${before}${write(STEPS[upper] * scale)}${after}`;
}
