import { applyEdits } from "../base/text.ts";
import type { Segment } from "../read/types.ts";
import { isPlaced, type Occurrence, type Placed } from "./occurrences.ts";
import type { Row, Vault } from "./vault/vault.ts";

/** A town may be part of thousands of addresses. It is the street beside it that says which. */
const MAX_CANDIDATES = 200;

/** Parts that follow each other, and the values that hold them all. */
interface Run {
  occurrences: Placed[];
  parts: Row[];
  values: Row[];
}

const partsIn = (vault: Vault, row: Row): Row[] => vault.parts(row).map(([part]) => vault.firstSpelling(part));

/** For each of these parts, the latest values of several parts that hold it. */
export function valuesHolding(vault: Vault, parts: Iterable<Row>): Map<Row, Row[]> {
  const holders = new Map([...parts].map((part): [Row, Row[]] => [part, []]));
  for (let row = vault.size - 1; row >= 0 && holders.size > 0; row--) {
    const held = vault.hasId(row) ? [] : partsIn(vault, row);
    for (const part of held.length > 1 ? held : []) {
      const values = holders.get(part);
      if (values && values.length < MAX_CANDIDATES) values.push(row);
    }
  }
  return holders;
}

const times = (rows: readonly Row[], row: Row): number => rows.filter((other) => other === row).length;

function runsOf(vault: Vault, loose: Map<Placed, Row>): Run[] {
  const holders = valuesHolding(vault, loose.values());
  const runs: Run[] = [];
  const open = new Map<string, Run>();
  for (const [occurrence, part] of loose) {
    const own = holders.get(part) as Row[];
    if (own.length === 0) continue;
    const { type } = vault.kind(part);
    const run = open.get(type);
    const parts = [...(run?.parts ?? []), part];
    const holdsAll = (value: Row): boolean => {
      const held = partsIn(vault, value);
      return parts.every((each) => times(held, each) >= times(parts, each));
    };
    const values = run ? (own.length < run.values.length ? own : run.values).filter(holdsAll) : [];
    if (run && values.length > 0) Object.assign(run, { occurrences: [...run.occurrences, occurrence], parts, values });
    else open.set(type, runs[runs.push({ occurrences: [occurrence], parts: [part], values: own }) - 1]);
  }
  return runs;
}

/** The value that a run of markers spells exactly once they are restored, with what stands between them. */
function spelledBy({ occurrences, values }: Run, vault: Vault, segments: readonly Segment[]): Row | undefined {
  const [{ segment, start }, { end }] = [occurrences[0], occurrences[occurrences.length - 1]];
  if (!occurrences.every((each) => each.marker && each.segment === segment)) return undefined;
  const edits = occurrences.map((each) => ({ start: each.start, end: each.end, text: vault.text(each.row) }));
  const text = applyEdits(segments[segment].text.slice(start, end), edits, start);
  return values.find((value) => vault.text(value) === text && vault.kind(value).role === "value");
}

/**
 * Gathers loose parts into the values that they came from, so that a person costs the same whole or in parts.
 *
 * With Maria Garcia and Maria Lopez known, `{"first": "[Maria]", "last": "[Lopez]"}` starts a run that could be either,
 * and ends as Maria Lopez: both occurrences get that account, and the second `continues` the first. `[Maria] [Lopez]`
 * becomes one occurrence of the whole, which then has its own coarser forms.
 */
export function gatherParts(
  occurrences: Occurrence[],
  segments: readonly Segment[],
  vault: Vault,
  counts: (occurrence: Placed) => boolean,
  isPaid: (value: Row) => boolean,
): Occurrence[] {
  const loose = new Map<Placed, Row>();
  for (const occurrence of occurrences) {
    if (!isPlaced(occurrence) || occurrence.continues) continue;
    const parts = partsIn(vault, occurrence.row);
    if (parts.length === 1 && vault.isShared(parts[0]) && counts(occurrence)) loose.set(occurrence, parts[0]);
  }
  if (loose.size === 0) return occurrences;

  const absorbed = new Set<Occurrence>();
  for (const run of runsOf(vault, loose)) {
    const [first, ...rest] = run.occurrences;
    const whole = spelledBy(run, vault, segments);
    if (whole !== undefined) {
      Object.assign(first, { row: whole, end: (rest.at(-1) ?? first).end });
      for (const occurrence of rest) absorbed.add(occurrence);
      continue;
    }
    const exact = run.values.find((value) => vault.parts(value).length === run.parts.length);
    const account = exact ?? run.values.find(isPaid) ?? run.values[0];
    for (const occurrence of run.occurrences) occurrence.account = account;
    for (const occurrence of rest) occurrence.continues = true;
  }
  return occurrences.filter((occurrence) => !absorbed.has(occurrence));
}
