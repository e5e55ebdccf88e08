import type { Row } from "../labelled.ts";
import type { Random } from "./random.ts";
import type { Sample } from "./sample.ts";
import { join } from "./vary.ts";

/** What `Prose` leaves where it has cut code out. */
const CUT = ";\n";
const REACH_UNITS = 80;

function slice({ text, spans }: Row, from: number, to: number): Row {
  const inside = spans.filter(({ start, end }) => start < to && from < end);
  return {
    text: text.slice(from, to),
    spans: inside.map(({ start, end, type }) => ({
      start: Math.max(start, from) - from,
      end: Math.min(end, to) - from,
      type,
    })),
  };
}

/**
 * The row between two passages of real code. Among invented passages alone, the network learns that real code
 * holds no names.
 */
export function plantIn(code: Sample, row: Row, setting: number, random: Random): Sample[] {
  const cut = code.text.indexOf(CUT, random.below(code.text.length));
  if (cut < 0) return [];
  const from = code.text.lastIndexOf("\n", cut - REACH_UNITS) + 1;
  const to = code.text.indexOf("\n", cut + REACH_UNITS);
  if (from === cut || to < 0 || to - from > 6 * REACH_UNITS) return [];
  const start = cut - from + CUT.length;
  const added = row.text.length + CUT.length;
  const settingAt = (at: number): number =>
    at >= start && at < start + added ? setting : (code.settingAt?.(from + at - (at < start ? 0 : added)) ?? 0);
  return [
    { ...join([slice(code, from, cut), row, slice(code, cut + CUT.length, to)], CUT), settingAt, margin: code.margin },
  ];
}
