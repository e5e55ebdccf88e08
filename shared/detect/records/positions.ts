import type { ValueKind } from "../context/values.ts";
import { type Report, unwrapped } from "./field.ts";

const PATIENT_SEGMENT = /^PID\|.*/gm;
/** By a field's number in HL7 v2: its kind, and how many of its first components are of that kind. */
const PATIENT_FIELDS: Record<number, [kind: ValueKind, components: number]> = {
  2: ["national_id", 1],
  3: ["national_id", 1],
  5: ["person", 3],
  6: ["person", 2],
  7: ["birth_date", 1],
  9: ["person", 3],
  11: ["street", 2],
  13: ["phone", 1],
  14: ["phone", 1],
  18: ["national_id", 1],
  19: ["national_id", 1],
  20: ["national_id", 1],
};

/** The patient of an HL7 message: `PID|1||73920184^^^HOSP^MR||Varga^Odile||19840719`. A `~` repeats a field. */
export function readPatientSegments(text: string, report: Report): void {
  for (const { 0: segment, index: offset } of text.matchAll(PATIENT_SEGMENT)) {
    let field = 0;
    let component = 0;
    for (const { 1: mark, 2: value, index } of segment.matchAll(/([|^~])([^|^~]*)/g)) {
      if (mark === "|") field++;
      component = mark === "^" ? component + 1 : 0;
      const [kind, components = 0] = PATIENT_FIELDS[field] ?? [];
      const start = offset + index + 1;
      if (component < components) report({ start, end: start + value.length }, { field: "PID", kind });
    }
  }
}

const KEY_LINE = /^( *(?:- )?)([\w.-]+):(?: +(\S.*))?\r?$/gm;

/** The data of a Kubernetes secret in YAML, whatever its keys are called. kubectl prints it above the `kind`. */
export function readKubernetesSecrets(text: string, report: Report): void {
  let values: Parameters<Report>[0][] = [];
  let isSecret = false;
  /** The indent of the object's own keys, once it has a `kind` or data. */
  let indent = -1;
  let inData = false;
  const endObject = (): void => {
    if (isSecret) for (const value of values) report(unwrapped(text, value), { field: "secret" });
    [values, isSecret, indent, inData] = [[], false, -1, false];
  };
  for (const { 0: line, 1: lead, 2: key, 3: value, index } of text.matchAll(KEY_LINE)) {
    if (indent >= 0 && lead.length > indent) {
      const start = index + line.lastIndexOf(value);
      if (inData && value) values.push({ start, end: start + value.length });
      continue;
    }
    if (key === "apiVersion" || lead.length < indent || lead.endsWith("- ")) endObject();
    inData = key === "data" || key === "stringData";
    if (key === "kind") isSecret = value === "Secret";
    if (inData || key === "kind") indent = lead.length;
    if (key === "kind" && value === "List") indent = -1;
  }
  endObject();
}
