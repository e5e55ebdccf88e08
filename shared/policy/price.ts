import type { Action } from "./common-schema.ts";

/** Thousandths of a weight × thousandths of a coefficient × tenths of a form: every price is a whole number of these. */
export type Units = number;
const UNITS_PER_POINT = 10_000_000;

const TENTHS_DISCLOSED: Partial<Record<Action, number>> = { allow: 10, partial: 3, generalize: 2, hash: 1 };

export const shareDisclosed = (action: Action): number => TENTHS_DISCLOSED[action] ?? 0;

const thousandths = (amount: number): number => Math.round(amount * 1000);

export const price = (weight: number, coefficient: number, action: Action): Units =>
  thousandths(weight) * thousandths(coefficient) * shareDisclosed(action);

export const toUnits = (points: number): Units => thousandths(points) * (UNITS_PER_POINT / 1000);

export const toPoints = (units: Units): number => units / UNITS_PER_POINT;
