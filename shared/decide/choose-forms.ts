import type { Units } from "../policy/price.ts";

interface Priced {
  cost: Units;
}

const cheapestCost = (options: readonly Priced[]): Units => Math.min(...options.map((option) => option.cost));

/**
 * Gives each value, in the order of the text, the best of its forms that leaves room for the cheapest forms of the rest.
 * So none could have been given a better one. If even the cheapest do not fit, the total exceeds `left`.
 */
export function chooseForms<T extends Priced>(ladders: readonly (readonly T[])[], left: Units): T[] {
  let spare = Math.max(0, left - ladders.reduce((total, options) => total + cheapestCost(options), 0));
  return ladders.map((options) => {
    const cheapest = cheapestCost(options);
    const chosen = options.find((option) => option.cost - cheapest <= spare) as T;
    spare -= chosen.cost - cheapest;
    return chosen;
  });
}
