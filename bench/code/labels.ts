import { createHash } from "node:crypto";
import { fileURLToPath } from "node:url";
import { readLines } from "../labelled.ts";

/** A label is a hash, so that nobody's name is kept here. A value with no label counts as false. */
export const labelOf = (kind: string, value: string): string =>
  createHash("sha256").update(`${kind} ${value}`).digest("hex").slice(0, 10);

const TRUE_VALUES = new Set(
  readLines(fileURLToPath(new URL("true-values.txt", import.meta.url))).flatMap((line) => line.split(" ")),
);

export const isTrueValue = (kind: string, value: string): boolean => TRUE_VALUES.has(labelOf(kind, value));
