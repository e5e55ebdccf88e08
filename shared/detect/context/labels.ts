import type { Finding } from "../types.ts";
import { findInPairs } from "./pairs.ts";
import { findInTables } from "./tables.ts";

/** The line end of Excel's "CSV (Macintosh)" and of HL7 messages. */
const LONE_RETURN = /\r(?!\n)/g;

/** Values that a label or a column header in the text declares to be personal data. They may overlap. */
export function findByLabels(written: string): Finding[] {
  const text = written.includes("\r") ? written.replace(LONE_RETURN, "\n") : written;
  const findings = findInPairs(text);
  for (const finding of findInTables(text)) findings.push(finding);
  return findings;
}
