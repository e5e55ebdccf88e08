import { UNIT_COUNT } from "../char-set.ts";
import { minLength, type Pattern } from "../parse.ts";
import { NO_UNIT } from "../program.ts";
import { buildScreen, firstOfEach, numbered } from "./build-screen.ts";
import type { PackedGate } from "./gate.ts";
import { KeyTree } from "./key-tree.ts";
import { keysOf, wholeWayBack } from "./keys.ts";
import { Packer } from "./packed.ts";
import { HIT, Screen } from "./screen.ts";
import type { Tables } from "./tables.ts";

/** The gate's screens read all text, so they may be as large as a screen can be. The others read only around keys. */
const MOVES_IN_GATE = 2 ** 16;
const MOVES_AROUND_KEYS = 2 ** 15;
const LONGEST_REACH = 2 ** 30;

function gateOf(patterns: number[], screens: Screen[]): PackedGate {
  const starts = [...new Set([...Array(129).keys(), ...screens.flatMap(({ runStarts }) => [...runStarts])])];
  starts.sort((a, b) => a - b);
  const placesOf = (unit: number): number[] => screens.map((screen) => screen.placeOf(unit));
  const numbers = numbered(starts.map((unit) => placesOf(unit).join()));
  const columns = new Uint16Array(UNIT_COUNT);
  for (const [run, start] of starts.entries()) columns.fill(numbers[run], start, starts[run + 1]);
  const units = [...firstOfEach(starts, numbers), NO_UNIT];
  const idleStates = units.map((unit) => screens.map((screen) => screen.move(HIT, unit)).join());
  return {
    patterns: Uint16Array.from(patterns),
    lastIdle: Uint16Array.from(screens, ({ lastIdle }) => lastIdle),
    columns,
    contexts: Uint16Array.from(idleStates, (states) => idleStates.indexOf(states)),
    screenColumns: Int32Array.from(units.flatMap(placesOf)),
  };
}

/** It takes seconds for the built-in rules, so `npm run build` does it. */
export function buildTables(patterns: readonly Pattern[], names: string[]): Tables {
  const tree = new KeyTree();
  const keys = patterns.map(keysOf).map((found, index) => (found && tree.add(found.keys, index) ? found : undefined));
  const keyless = [...patterns.keys()].filter((index) => !keys[index]);
  const waysBack = patterns.map((pattern, index) => keys[index] ?? wholeWayBack(pattern));

  const built = patterns.map((pattern, index) => buildScreen(pattern, keys[index] ? MOVES_AROUND_KEYS : MOVES_IN_GATE));
  const screenStarts = new Int32Array(patterns.length + 1);
  for (const [index, { length }] of built.entries()) screenStarts[index + 1] = screenStarts[index] + length;
  const screens = new Uint16Array(screenStarts[patterns.length]);
  for (const [index, screen] of built.entries()) screens.set(screen, screenStarts[index]);

  const screenAt = (index: number): Screen =>
    new Screen(screens.subarray(screenStarts[index], screenStarts[index + 1]));

  const packer = new Packer();
  return {
    names,
    roots: Int32Array.from(patterns, (pattern) => packer.pattern(pattern)),
    before: Int32Array.from(waysBack, ({ before }) => packer.set(before)),
    packed: Int32Array.from(packer.numbers),
    minLengths: Int32Array.from(patterns, minLength),
    reach: Int32Array.from(waysBack, ({ reach }) => Math.min(reach, LONGEST_REACH)),
    longest: Int32Array.from(waysBack, ({ longest }) => longest),
    screens,
    screenStarts,
    keyTable: tree.pack(),
    gate: gateOf(keyless, keyless.map(screenAt)),
  };
}
