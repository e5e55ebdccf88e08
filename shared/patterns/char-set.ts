/** UTF-16 units as sorted, disjoint half-open ranges: [from, to, from, to, …]. */
export type CharSet = readonly number[];

export const UNIT_COUNT = 0x10000;

export const range = (first: number, last: number): CharSet => [first, last + 1];

export function union(sets: readonly CharSet[]): CharSet {
  const pairs: [number, number][] = [];
  for (const set of sets) for (let i = 0; i < set.length; i += 2) pairs.push([set[i], set[i + 1]]);
  pairs.sort((a, b) => a[0] - b[0]);
  const merged: number[] = [];
  for (const [from, to] of pairs) {
    const last = merged.length - 1;
    if (last > 0 && from <= merged[last]) merged[last] = Math.max(merged[last], to);
    else merged.push(from, to);
  }
  // A copy has no spare capacity, and there are thousands of sets.
  return merged.slice();
}

export function complement(set: CharSet): CharSet {
  const edges = set[0] === 0 ? set.slice(1) : [0, ...set];
  return edges.at(-1) === UNIT_COUNT ? edges.slice(0, -1) : [...edges, UNIT_COUNT];
}

export function has(set: CharSet, unit: number): boolean {
  let edge = 0;
  for (let high = set.length; high - edge > 16; ) {
    const middle = (edge + high) >> 1;
    if (set[middle] <= unit) edge = middle;
    else high = middle;
  }
  while (edge < set.length && set[edge] <= unit) edge++;
  return edge % 2 === 1;
}

const ranges = (pairs: string): CharSet =>
  union(
    Array.from({ length: pairs.length / 2 }, (_, i) => range(pairs.charCodeAt(2 * i), pairs.charCodeAt(2 * i + 1))),
  );

export const DIGIT = ranges("09");
export const WORD = ranges("09AZ__az");
export const NOT_LINE_END = complement(ranges("\n\n\r\r\u2028\u2029"));
export const SPACE = ranges(
  "\t\r  \xa0\xa0\u1680\u1680\u2000\u200a\u2028\u2029\u202f\u202f\u205f\u205f\u3000\u3000\ufeff\ufeff",
);

const CASED = ranges("\xb5\u052f\u1e00\u1fff\uff21\uff5a");
let caseGroups: number[][] | undefined;

/** Letters beyond ASCII that share an upper case, as JavaScript's `i` flag groups them. */
function wideCaseGroups(): number[][] {
  const byUpper = new Map<string, number[]>();
  for (let i = 0; i < CASED.length; i += 2) {
    for (let unit = CASED[i]; unit < CASED[i + 1]; unit++) {
      const upper = String.fromCharCode(unit).toUpperCase();
      if (upper.length === 1 && upper > "\x7f") byUpper.set(upper, [...(byUpper.get(upper) ?? []), unit]);
    }
  }
  return [...byUpper.values()].filter((group) => group.length > 1);
}

const startsIn = (set: CharSet, other: CharSet): boolean => set.some((edge, at) => at % 2 === 0 && has(other, edge));
const overlap = (one: CharSet, other: CharSet): boolean => startsIn(one, other) || startsIn(other, one);

/** Adds the other case of every Latin, Greek and Cyrillic letter. */
export function withBothCases(set: CharSet): CharSet {
  const added: CharSet[] = [];
  for (let i = 0; i < set.length; i += 2) {
    for (const first of [0x41, 0x61]) {
      const from = Math.max(set[i], first);
      const last = Math.min(set[i + 1] - 1, first + 25);
      if (from <= last) added.push(range(from ^ 0x20, last ^ 0x20));
    }
  }
  if (overlap(set, CASED)) {
    caseGroups ??= wideCaseGroups();
    for (const group of caseGroups) {
      if (group.some((unit) => has(set, unit))) added.push(...group.map((unit) => range(unit, unit)));
    }
  }
  return union([set, ...added]);
}
