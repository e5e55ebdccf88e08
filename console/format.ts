const NUMBER = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const PERCENT = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export const number = (value: number): string => NUMBER.format(value);

export const percent = (share: number): string => PERCENT.format(share);

export const moment = (at: number): string => MOMENT.format(at);

export const counted = (count: number, noun: string): string => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);

/** `budget_exceeded` and `createKey` as words. */
export function words(code: string): string {
  const spaced = code.replace(/_|(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}

/** A call that is no named operation is recorded as `other`, which says nothing. */
export const named = (operation: string): string => (operation === "other" ? "" : operation);

export const json = (value: unknown): string => JSON.stringify(value, null, 2);
