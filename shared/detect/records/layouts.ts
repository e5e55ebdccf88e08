import { CharClass } from "../char-class.ts";
import { shifted } from "../disguises/unmasked-findings.ts";
import type { Finding } from "../types.ts";
import { readAccessibilityTree } from "./accessibility.ts";
import { readAligned } from "./aligned.ts";
import { readArguments } from "./arguments.ts";
import { readCustomFields } from "./cef.ts";
import { readDelimited } from "./delimited.ts";
import { escapedRecords } from "./escaped.ts";
import { findInField, type Layout, type Report, whereLabelled } from "./field.ts";
import { readEncodedForm, readMultipart } from "./forms.ts";
import { readByGuess } from "./guesses.ts";
import { labelLines } from "./label-lines.ts";
import { readLines } from "./lines.ts";
import { readLiterals } from "./literals.ts";
import { readMarkup } from "./markup.ts";
import { readPairs } from "./pairs.ts";
import { readCardAddresses, readKubernetesSecrets, readPatientSegments } from "./positions.ts";
import { readSql } from "./sql.ts";
import { readYamlRows } from "./yaml-rows.ts";

/** The line end of Excel's "CSV (Macintosh)" and of HL7 messages, and the record separator of ASCII and its symbol. */
const OTHER_LINE_ENDS = ["\r", "\x1e", "␞"];
const OTHER_LINE_END = new RegExp(`[${OTHER_LINE_ENDS.join("")}](?!\n)`, "g");
/** One table may have several kinds, as those of Polars and Rich do. */
const OTHER_BARS = /[┆┃║]/g;

/** Each layout, the rule that its findings name, and some text without which it cannot be there. */
const LAYOUTS: [read: Layout, rule: "label" | "column", needs: string][] = [
  [readPairs, "label", ""],
  [readLines, "label", "\n"],
  [readArguments, "label", ""],
  [whereLabelled(/[^&\n]*&/y, readEncodedForm), "label", "&"],
  [readMultipart, "label", "; name="],
  [readMarkup, "label", "<"],
  [whereLabelled(/[ \t]*(?:- |uid=|\[\w+\] |[A-Za-z]{3,20} ["'])/y, readAccessibilityTree), "label", ""],
  [readLiterals, "label", ""],
  [readDelimited, "column", "\n"],
  [readAligned, "column", "\n"],
  [readSql, "column", "("],
  [whereLabelled(/ *(?:- |\w+: \[|name: )/y, readYamlRows), "column", "- "],
  [readPatientSegments, "column", "PID|"],
  [readCardAddresses, "label", "ADR"],
  [readCustomFields, "label", "CEF:"],
  [readKubernetesSecrets, "label", "Secret"],
];
/** An HL7 message has no labels, and those of a CEF event and a vCard end where no others do. */
const WITHOUT_LABEL_LINES = ["PID|", "CEF:", "ADR"];
/** Most short strings and sentences have none of these. */
const NEEDS_OF_ANY = new CharClass(/[:：=>\r\n[({|"␞→]/);

/** Values that a label or a column header in the text declares to be personal or secret. They may overlap. */
export function findByLabels(written: string, isInString = false): Finding[] {
  const findings: Finding[] = [];
  if (!NEEDS_OF_ANY.isIn(written) && !written.includes("--")) return findings;
  const unixText = OTHER_LINE_ENDS.some((end) => written.includes(end))
    ? written.replace(OTHER_LINE_END, "\n")
    : written;
  const lines = labelLines(unixText);
  if (lines.length === 0 && !WITHOUT_LABEL_LINES.some((sign) => unixText.includes(sign))) return findings;
  const text = unixText.replace(OTHER_BARS, "│");
  /** Where the values start that a reader of a known layout has found. A guess leaves those alone. */
  let taken: Set<number> | undefined;
  const cells = new Set<number>();
  const reporter =
    (rule: string): Report =>
    (value, label) => {
      if (taken?.has(value.start)) return true;
      const finding = findInField(text, value, label, rule);
      if (finding) findings.push(finding);
      if (finding && rule === "column") cells.add(finding.start);
      return finding !== undefined;
    };
  const reports = { label: reporter("label"), column: reporter("column") };
  for (const [read, rule, needs] of LAYOUTS) if (text.includes(needs)) read(text, reports[rule], lines);
  if (findings.length > 0) taken = new Set(findings.map(({ start }) => start));
  readByGuess(text, lines, cells, reports.label, reports.column);
  for (const [start, plain] of isInString ? [] : escapedRecords(text, lines)) {
    for (const finding of findByLabels(plain, true)) findings.push(shifted(finding, start));
  }
  return findings;
}
