import type { Finding } from "../types.ts";
import { findInPairs } from "./pairs.ts";
import { findInTables } from "./tables.ts";

/** Values that a label or a column header in the text declares to be personal data. They may overlap. */
export const findByLabels = (text: string): Finding[] => findInPairs(text).concat(findInTables(text));
