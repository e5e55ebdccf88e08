import { asLabel } from "../../detect/context/labels.ts";
import type { Run } from "../transcript.ts";

/**
 * A page's text, with a field for each cell that has its label to the left: `Surname ⇥ Ruiz ⇥ Plan ⇥ Gold`. A header
 * looks the same, but has no labels above or below its own. The detectors read those.
 */
export function withLabelledCells(text: string): Run[] {
  if (!text.includes("\t")) return [text];
  const rows = text.split("\n").map((line) => line.split("\t"));
  const labels = rows.map((cells) => (cells.length > 1 ? cells.map(asLabel) : []));
  return rows.flatMap((cells, row) =>
    cells.flatMap((cell, column): Run[] => {
      const before = column > 0 ? "\t" : row > 0 ? "\n" : "";
      const field = labels[row][column] ? undefined : labels[row][column - 1];
      const isSideways =
        field && (cells[column - 1].endsWith(":") || labels[row - 1]?.[column - 1] || labels[row + 1]?.[column - 1]);
      return [before, isSideways ? { field, runs: [cell] } : cell];
    }),
  );
}
