import type { Span } from "../../base/text.ts";
import type { ValueKind } from "../context/values.ts";
import { type Report, spansOf, unwrapped } from "./field.ts";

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

const CARD_ADDRESS = /^(?:item\d{1,3}\.)?ADR(?:;[^:\n]{0,200})?:((?:(?:\\.|[^;\\\r\n]){0,200};){3})/gm;

/** The box, flat and street of a vCard's address: `ADR;TYPE=home:;Flat 2;41 Alder Road;Fairview;OR;97024;USA`. */
export function readCardAddresses(text: string, report: Report): void {
  for (const { 0: line, 1: parts, index } of text.matchAll(CARD_ADDRESS)) {
    for (const part of spansOf(/(?:\\.|[^;\\])+/g, parts, index + line.length - parts.length))
      report(part, { field: "ADR", kind: "street" });
  }
}

const KEY_LINE = /^( *(?:- )?)([\w.-]+):(?: +(\S.*))?|^---/gm;
const PORT = /^["']?\d{1,5}["']?$/;

/** The data of a Kubernetes secret in YAML, whatever its keys are called. kubectl prints it above the `kind`. */
export function readKubernetesSecrets(text: string, report: Report): void {
  if (!text.includes("kind: Secret")) return;
  let values: [Span, loose: boolean][] = [];
  let isSecret = false;
  /** The object's key that the current line is under, and its indent. */
  let section = { key: "", indent: 0 };
  const endObject = (): void => {
    if (isSecret) for (const [value, loose] of values) report(unwrapped(text, value), { field: "secret", loose });
    [values, isSecret] = [[], false];
  };
  for (const { 0: line, 1: lead = "", 2: key = "", 3: value, index } of text.matchAll(KEY_LINE)) {
    const end = index + line.length;
    if (lead.length > section.indent && /^(?:data|stringData)$/.test(section.key)) {
      // Plain settings often stand beside the secrets in `stringData`.
      if (value && !PORT.test(value)) values.push([{ start: end - value.length, end }, section.key !== "data"]);
      continue;
    }
    section = { key, indent: lead.length };
    if (line === "---" || (key === "apiVersion" && lead.endsWith("- "))) endObject();
    isSecret ||= key === "kind" && value === "Secret";
  }
  endObject();
}
