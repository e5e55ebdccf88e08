import { Automaton } from "../automaton.ts";
import { UNIT_COUNT } from "../char-set.ts";
import type { Pattern } from "../parse.ts";
import { NO_UNIT } from "../program.ts";
import { HIT, NARROW_UNITS } from "./screen.ts";

/** A few patterns have states without end. Those past this many count as hits, which leaves them to the verifier. */
const MAX_EXPLORED_STATES = 3000;
const CACHE_BYTES = 4_000_000;

/** Rows of moves, with `HIT`'s first. Then come the idle states, and then the others, nearest first. */
interface Table {
  rows: number[][];
  idleStates: number;
}

/** Gives equal keys one number, counting from 0. */
export function numbered(keys: readonly string[]): number[] {
  const numbers = new Map<string, number>();
  return keys.map((key) => {
    if (!numbers.has(key)) numbers.set(key, numbers.size);
    return numbers.get(key) as number;
  });
}

/** Of items that `numbered` has numbered, the first with each number. */
export function firstOfEach<Item>(items: readonly Item[], numbers: readonly number[]): Item[] {
  const first: Item[] = [];
  for (const [at, number] of numbers.entries()) first[number] ??= items[at];
  return first;
}

/** Learns every move that can come before a hit. A row has a move for each of `units`. */
function explore(automaton: Automaton, units: readonly number[]): Table {
  const queue: number[] = [];
  const states = new Map<number, number>();
  const stateOf = (move: number): number => {
    if (move > 0 && !states.has(move) && queue.length < MAX_EXPLORED_STATES) states.set(move, queue.push(move));
    return states.get(move) ?? HIT;
  };
  const rows = [units.map((unit) => stateOf(automaton.idleAfter(unit)))];
  const idleStates = queue.length;
  for (const id of queue) rows.push(units.map((unit) => stateOf(automaton.learn(id, unit))));
  return { rows, idleStates };
}

/**
 * Merges the states that no text tells apart (Moore). In `(?:ab|cb)d`, those after a and after c are such. At first all
 * states with threads are one group, and a group is split for as long as its states move to different groups.
 */
function minimise({ rows, idleStates }: Table): Table {
  let groups = rows.map((_, state): number => (state === HIT ? 0 : state <= idleStates ? 1 : 2));
  const inGroups = (row: number[]): number[] => row.map((move) => groups[move]);
  for (let count = 0; count !== Math.max(...groups); ) {
    count = Math.max(...groups);
    groups = numbered(rows.map((row, state) => String.fromCharCode(groups[state], ...inGroups(row))));
  }
  return { rows: firstOfEach(rows, groups).map(inGroups), idleStates: Math.max(...groups.slice(0, idleStates + 1)) };
}

/** What `Screen` reads. The farthest states count as hits if it would have more moves than `maxMoves`, at most 2 ** 16. */
export function buildScreen(pattern: Pattern, maxMoves: number): Uint16Array {
  const automaton = new Automaton([pattern], CACHE_BYTES);
  const { columns: asciiKinds, standIn } = automaton.alphabet;
  const runStarts = [128];
  for (let unit = 129; unit < UNIT_COUNT; unit++) if (standIn[unit] !== standIn[unit - 1]) runStarts.push(unit);
  const units = [...Array.from({ length: NARROW_UNITS }, (_, at) => NO_UNIT + at), ...runStarts];
  const kinds = numbered(units.map((unit) => `${asciiKinds[unit]} ${unit < 128 ? unit === NO_UNIT : standIn[unit]}`));

  const { rows, idleStates } = minimise(explore(automaton, firstOfEach(units, kinds)));
  const columns = numbered(rows[HIT].map((_, kind) => rows.map((row) => row[kind]).join()));
  const rowLength = Math.max(...columns) + 1;
  const kept = rows.slice(0, Math.max(idleStates + 1, Math.floor(maxMoves / rowLength)));
  const moves = kept.flatMap((row) =>
    firstOfEach(row, columns).map((move) => (move < kept.length ? move * rowLength : HIT)),
  );
  const head = [idleStates * rowLength, runStarts.length, ...runStarts, ...kinds.map((kind) => columns[kind])];
  return Uint16Array.from(head.concat(moves));
}
