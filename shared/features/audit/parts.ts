import type { ValueGroup } from "../../decide/fate.ts";
import type { CallRecord } from "./record.ts";

// A stored record has to fit a row of 2 MB, and a search has to find every value. So long lists go on in further parts:
//
//     {requestId: "r", parts: 3, cost: 90, values: [the first 10,000]}
//     {requestId: "r", part: 2,  cost: 0,  values: [the next 10,000]}
//     {requestId: "r", part: 3,  cost: 0,  values: [the rest]}

/** Of each of a part's three lists, as JSON. */
const CHARS_PER_LIST = 250_000;
const CHARS_PER_REF = 25;
/** A finding or a use of evidence, without the names that a caller or a policy chooses. */
const CHARS_PER_ROW = 250;

function slicesOf<Item>(items: readonly Item[], charsOf: (item: Item) => number): Item[][] {
  const slices: Item[][] = [[]];
  let chars = 0;
  for (const item of items) {
    chars += charsOf(item);
    if (chars > CHARS_PER_LIST) {
      slices.push([]);
      chars = charsOf(item);
    }
    slices[slices.length - 1].push(item);
  }
  return slices;
}

/** Every part has all groups, since they also say whether the call was sent. Each counts its refs in that part. */
function groupsBetween(groups: readonly ValueGroup[], from: number, to: number): ValueGroup[] {
  let end = 0;
  return groups.map((group) => {
    const start = end;
    end += group.count;
    return { ...group, count: Math.max(0, Math.min(end, to) - Math.max(start, from)) };
  });
}

/** A record as it is stored, which for nearly every call is in one part. */
export function partsOf(record: CallRecord): CallRecord[] {
  if (record.part ?? record.parts) return [record];
  const refsPerPart = CHARS_PER_LIST / CHARS_PER_REF;
  const findings = slicesOf(record.findings, ({ field = "" }) => CHARS_PER_ROW + field.length);
  // Conflicts come first, since usage counts how they ended from the first part.
  const conflictsFirst = (record.evidence ?? []).toSorted((a, b) => Number(!a.rule) - Number(!b.rule));
  const uses = slicesOf(conflictsFirst, ({ id, to = "" }) => CHARS_PER_ROW + id.length + to.length);
  const parts = Math.max(findings.length, uses.length, Math.ceil(record.values.length / refsPerPart));
  if (parts === 1) return [record];

  const { price, tokens, listedIn, truncated, ...repeated } = record;
  return Array.from({ length: parts }, (_, index) => {
    const [from, to] = [index * refsPerPart, (index + 1) * refsPerPart];
    return {
      ...(index === 0 ? { ...record, parts } : { ...repeated, part: index + 1, cost: 0 }),
      findings: findings[index] ?? [],
      values: record.values.slice(from, to),
      groups: record.groups && groupsBetween(record.groups, from, to),
      evidence: record.evidence && uses[index],
    };
  });
}
