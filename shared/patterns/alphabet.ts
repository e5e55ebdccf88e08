import { type CharSet, has, UNIT_COUNT } from "./char-set.ts";
import { BEHIND, type Program } from "./program.ts";

const distinct = (sets: CharSet[]): CharSet[] => [
  ...new Map([...new Set(sets)].map((set) => [set.join(), set])).values(),
];

/** Past these, telling which units are alike would cost more than it saves, and each stands for itself. */
const MAX_SORTING_STEPS = 1_000_000;
const MAX_BEHIND_SETS = 128;
const CONTEXT_BYTES = 64;

/** For every unit beyond ASCII, the lowest such unit that none of the sets tells apart from it. */
function standIns(sets: CharSet[]): Uint16Array {
  const wideEdges = sets.flatMap((set) => set.filter((edge) => edge > 128));
  const edges = [...new Set([128, UNIT_COUNT, ...wideEdges])].sort((a, b) => a - b);
  const edgeIndex = new Map(edges.map((edge, index) => [edge, index]));
  const groups = new Int32Array(edges.length - 1);
  let groupCount = 1;
  let steps = 0;
  for (const set of sets) {
    if (steps > MAX_SORTING_STEPS) return new Uint16Array(UNIT_COUNT).map((_, unit) => unit);
    const split = new Map<number, number>();
    for (let i = 0; i < set.length; i += 2) {
      for (let run = edgeIndex.get(set[i]) ?? 0; edges[run] < set[i + 1]; run++, steps++) {
        const group = split.get(groups[run]) ?? groupCount++;
        split.set(groups[run], group);
        groups[run] = group;
      }
    }
  }
  const table = new Uint16Array(UNIT_COUNT);
  const lowest = new Map<number, number>();
  groups.forEach((group, run) => {
    const unit = lowest.get(group) ?? edges[run];
    lowest.set(group, unit);
    table.fill(unit, edges[run], edges[run + 1]);
  });
  for (let unit = 0; unit < 128; unit++) table[unit] = unit;
  return table;
}

/** Numbers the ASCII characters so that those which none of the sets tells apart share a number. */
function asciiColumns(sets: CharSet[]): Uint8Array {
  const columns = new Uint8Array(128);
  const renumbered = new Int16Array(256);
  for (const set of sets) {
    renumbered.fill(-1);
    for (let unit = 0, edge = 0, count = 0; unit < 128; unit++) {
      while (edge < set.length && set[edge] <= unit) edge++;
      const half = 2 * columns[unit] + (edge % 2);
      if (renumbered[half] < 0) renumbered[half] = count++;
      columns[unit] = renumbered[half];
    }
  }
  return columns;
}

/** Which characters are the same to a program, so that the prefilter learns each kind once. */
export class Alphabet {
  /** By ASCII character, its place in a state's row of moves. */
  readonly columns: Uint8Array;
  readonly #wideSets: CharSet[];
  #standIn: Uint16Array | undefined;
  readonly #behindSets: CharSet[];
  readonly #contexts = new Map<number, number>();
  readonly #bySignature = new Map<string, number>();

  constructor({ sets, op }: Program) {
    const different = [...new Set(sets)];
    this.#wideSets = different.filter((set) => (set.at(-1) ?? 0) > 128);
    this.columns = asciiColumns(different.filter((set) => set[0] < 128));
    this.#behindSets = distinct(sets.filter((_, node) => op[node] === BEHIND));
  }

  /** Built for the first text that needs it. */
  get standIn(): Uint16Array {
    this.#standIn ??= standIns(distinct(this.#wideSets));
    return this.#standIn;
  }

  kindOf(unit: number): number {
    return unit < 128 ? unit : this.standIn[unit];
  }

  /** The most that it keeps. */
  get bytes(): number {
    const { standIn } = this;
    const sets = this.#behindSets.length;
    let kinds = 0;
    for (let unit = 0; unit < UNIT_COUNT; unit++) if (standIn[unit] === unit) kinds++;
    const signatures = Math.min(kinds, 2 ** sets) * (2 * CONTEXT_BYTES + sets);
    return standIn.byteLength + 8 * sets + (sets > MAX_BEHIND_SETS ? 0 : kinds * CONTEXT_BYTES + signatures);
  }

  /** A unit that every lookbehind treats as it does this one. */
  context(unit: number): number {
    const kind = this.kindOf(unit);
    if (this.#behindSets.length > MAX_BEHIND_SETS) return kind;
    let context = this.#contexts.get(kind);
    if (context === undefined) {
      const signature = this.#behindSets.map((set) => Number(has(set, kind))).join("");
      context = this.#bySignature.get(signature) ?? kind;
      this.#bySignature.set(signature, context);
      this.#contexts.set(kind, context);
    }
    return context;
  }
}
