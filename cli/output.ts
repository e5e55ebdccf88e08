import { stripVTControlCharacters } from "node:util";
import picocolors from "picocolors";
import { EXIT, type Failure } from "./failure.ts";

export const colors = picocolors.createColors(Boolean(process.stdout.isTTY) && picocolors.isColorSupported);

const PROGRESS_INTERVAL_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

let asJson = false;
let progressAt = 0;

export function useJson(wanted: boolean): void {
  asJson = wanted;
}

/** Keeps text from a file or a server from steering the terminal. */
export const printable = (text: string): string =>
  text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);

export function clearProgress(): void {
  if (progressAt) process.stderr.write(CLEAR_LINE);
  progressAt = 0;
}

/** Shows how far long work has come, on a terminal only. The next output replaces it. */
export function progress(text: string): void {
  if (!process.stderr.isTTY || Date.now() - progressAt < PROGRESS_INTERVAL_MS) return;
  progressAt = Date.now();
  process.stderr.write(CLEAR_LINE + printable(text).slice(0, process.stderr.columns - 1));
}

/** A command's answer: `data` as one line of JSON under --json, or else the text. */
export function report(data: unknown, text: string | string[]): void {
  clearProgress();
  const shown = asJson ? JSON.stringify(data) : [text].flat().join("\n");
  if (shown) console.log(shown);
}

/** Anything but the answer goes to standard error. */
export function note(text: string): void {
  clearProgress();
  console.error(text);
}

export const warn = (text: string): void => note(`warning: ${printable(text)}`);

export function showFailure({ kind, message, details }: Failure): void {
  if (asJson) report({ error: { code: kind, message, ...details } }, "");
  else note(`error: ${message.split("\n").map(printable).join("\n")}`);
}

export function failUnless(passed: boolean): void {
  if (!passed) process.exitCode = EXIT.failed;
}

type Cell = string | number | boolean | null | undefined;

const widthOf = (cell: string): number => stripVTControlCharacters(cell).length;

/** Lines up rows under the names of their columns. */
export function table(rows: Record<string, Cell>[], whenEmpty = ""): string {
  if (rows.length === 0) return whenEmpty;
  const names = Object.keys(rows[0]);
  const head = names.map((name) => colors.dim(name.toUpperCase()));
  const lines = [head, ...rows.map((row) => names.map((name) => printable(`${row[name] ?? "-"}`)))];
  const widths = names.map((_, column) => lines.reduce((most, line) => Math.max(most, widthOf(line[column])), 0));
  const pad = (cell: string, column: number): string => cell + " ".repeat(widths[column] - widthOf(cell));
  return lines.map((line) => line.map(pad).join("  ").trimEnd()).join("\n");
}

export const timeOf = (ms: number): string => `${new Date(ms).toISOString().slice(0, 19)}Z`;

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
