import type { PackedGate } from "./gate.ts";
import type { PackedKeyTable } from "./key-tree.ts";

/** All that can be worked out from some patterns ahead of any text. Lists go by the pattern, unless they say otherwise. */
export interface Tables {
  /** What each was made from, so that one which has been edited since can be told. */
  names: string[];
  /** What a `Packer` wrote, and where each pattern is in that. */
  packed: Int32Array;
  roots: Int32Array;
  minLengths: Int32Array;
  /** The parts of each `WayBack`. `before` is a place in `packed`. */
  before: Int32Array;
  reach: Int32Array;
  longest: Int32Array;
  /** One screen after another, and where each begins. */
  screens: Uint16Array;
  screenStarts: Int32Array;
  keyTable: PackedKeyTable;
  gate: PackedGate;
}
