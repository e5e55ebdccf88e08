import { hashLetters } from "../../shared/detect/tagger/letters.ts";
import type { PackedTable } from "../../shared/detect/tagger/table.ts";
import { ASSISTANT, BRAND, FAMOUS, SHARED } from "../../shared/detect/tagger/traits.ts";
import { packTable } from "./pack.ts";
import { readFillers } from "./text/templates.ts";

/** Nearly all buckets stay empty, so that about 1 private name in a million is taken for a figure's. */
const BUCKETS = 32_768;

const entries = (names: string[], fame: number): [number, number][] => names.map((name) => [hashLetters(name), fame]);

export function packFigures(): PackedTable {
  const { famous, shared, brand, assistant } = readFillers("figures.txt");
  return packTable(
    [
      ...entries(shared, SHARED),
      ...entries(famous, FAMOUS),
      ...entries(brand, BRAND),
      ...entries(assistant, ASSISTANT),
    ],
    BUCKETS,
  );
}
