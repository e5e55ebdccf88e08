import { applyEdits } from "../base/text.ts";
import type { Segment } from "../read/types.ts";
import { isPlaced, type Occurrence, type Placed } from "./occurrences.ts";
import { FEW_PARTS, type Holders } from "./vault/holders.ts";
import type { Row, Vault } from "./vault/vault.ts";

/** Parts that follow each other, and the values that hold them all. */
interface Run {
  occurrences: Placed[];
  /** How often it has each part. */
  counts: Map<Row, number>;
  values: Row[];
}

/** Adds a part to a run if some value holds them all. `own` are the values that hold the part. */
function extend(run: Run, occurrence: Placed, part: Row, own: Row[], holders: Holders): boolean {
  const needed: [Row, number][] = [[part, (run.counts.get(part) ?? 0) + 1]];
  // Either list will do, and the shorter is quicker to go through and less likely to have been cut.
  const switches = own.length < run.values.length && run.counts.size <= FEW_PARTS;
  if (switches) needed.push(...run.counts);
  const values = (switches ? own : run.values).filter((value) => {
    const counts = holders.countsIn(value);
    return needed.every(([each, count]) => (counts.get(each) ?? 0) >= count);
  });
  if (values.length === 0) return false;
  run.occurrences.push(occurrence);
  run.counts.set(...needed[0]);
  run.values = values;
  return true;
}

/** Gives each run as it ends. Those of different types may be interleaved. */
function* runsOf(loose: readonly Placed[], vault: Vault, holders: Holders): Generator<Run> {
  const open = new Map<string, Run>();
  for (const occurrence of loose) {
    const [part] = holders.partsOf(occurrence.row);
    const own = holders.of(part);
    if (own.length === 0) continue;
    const { type } = vault.kind(part);
    const run = open.get(type);
    if (run && extend(run, occurrence, part, own, holders)) continue;
    if (run) yield run;
    open.set(type, { occurrences: [occurrence], counts: new Map([[part, 1]]), values: own });
  }
  yield* open.values();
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
  holders: Holders,
  counts: (occurrence: Placed) => boolean,
  isPaid: (value: Row) => boolean,
): Occurrence[] {
  const isLoose = (occurrence: Occurrence): occurrence is Placed =>
    isPlaced(occurrence) &&
    !occurrence.continues &&
    !vault.isErased(occurrence.row) &&
    vault.partCount(occurrence.row) === 1 &&
    vault.isShared(holders.partsOf(occurrence.row)[0]) &&
    counts(occurrence);
  const loose = occurrences.filter(isLoose);
  if (loose.length === 0) return occurrences;

  const absorbed = new Set<Occurrence>();
  for (const run of runsOf(loose, vault, holders)) {
    const [first, ...rest] = run.occurrences;
    const whole = spelledBy(run, vault, segments);
    if (whole !== undefined) {
      Object.assign(first, { row: whole, end: (rest.at(-1) ?? first).end });
      for (const occurrence of rest) absorbed.add(occurrence);
      continue;
    }
    const exact = run.values.find((value) => vault.partCount(value) === run.occurrences.length);
    const account = exact ?? run.values.find(isPaid) ?? run.values[0];
    for (const occurrence of run.occurrences) occurrence.account = account;
    for (const occurrence of rest) occurrence.continues = true;
  }
  return occurrences.filter((occurrence) => !absorbed.has(occurrence));
}
