import type { Table } from "./tables.ts";

export type Printers = Record<string, (table: Table) => string | Promise<string>>;

export const json = JSON.stringify;
export const xml = (text: string): string =>
  text.replace(
    /[&<>"]|[^ -~]/g,
    (char) =>
      ({ "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", ü: "&uuml;" })[char] ?? `&#${char.charCodeAt(0)};`,
  );
export const sql = (text: string): string => `'${text.replaceAll("'", "''")}'`;
export const python = (text: string): string => (text.includes("'") ? json(text) : `'${text}'`);
export const csv = (text: string): string => (/[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
export const yaml = (text: string): string => (/^[\p{L}\d][\p{L}\d @.'!_-]*$/u.test(text) ? text : json(text));
export const name = (label: string): string => label.replaceAll(" ", "_");
export const pairs = ({ labels, rows }: Table): [string, string][] =>
  rows.flatMap((row) => row.map((value, at): [string, string] => [labels[at], value]));
export const eachPair =
  (print: (label: string, value: string) => string, before = "", after = ""): Printers[string] =>
  (table) =>
    `${before}${pairs(table)
      .map(([label, value]) => print(label, value))
      .join("\n")}\n${after}`;
export const lines = (rows: string[][], print: (row: string[]) => string): string => `${rows.map(print).join("\n")}\n`;
export const tags = (tag: string, cells: string[]): string =>
  cells.map((cell) => `<${tag}>${xml(cell)}</${tag}>`).join("");

export const eachRow =
  (print: (cells: [label: string, value: string][]) => string): Printers[string] =>
  ({ labels, rows }) =>
    lines(rows, (row) => print(row.map((value, at) => [labels[at], value])));
export const joined = (
  cells: [label: string, value: string][],
  print: (label: string, value: string) => string,
  joint = ", ",
): string => cells.map(([label, value]) => print(name(label), value)).join(joint);
export const padded = (row: string[], joint: string): string => row.map((cell) => cell.padEnd(36)).join(joint);
