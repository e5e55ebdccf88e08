// Measures the detector on informal customer messages, which are model-labelled and must never be trained on.
// Usage: npm run messages -- [--show]. Errors that have been read with --show are no longer held out.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { Span } from "../../shared/base/text.ts";
import { createDetector } from "../../shared/detect/detector.ts";
import { scanText } from "../../shared/read/scan-text.ts";
import { errorsOf, parseMessages } from "./marks.ts";

type Result = ReturnType<typeof errorsOf> & { text: string };

const { values: options } = parseArgs({ options: { show: { type: "boolean" } } });
const detector = createDetector();

function measure(file: string): Result[] {
  return parseMessages(readFileSync(join(import.meta.dirname, file), "utf8")).map((row) => {
    const hidden = scanText(detector, row.text).filter((finding) => !finding.public);
    return { text: row.text, ...errorsOf(row, hidden) };
  });
}

const isWrong = ({ leaked, excess }: Result): boolean => leaked.length + excess.length > 0;

function printRow(cells: (string | number)[]): void {
  console.log(cells.map((cell) => String(cell).padStart(16)).join(""));
}

function printFigures(label: string, results: Result[]): void {
  const count = (test: (result: Result) => boolean): number => results.filter(test).length;
  const right = `${(100 * (1 - count(isWrong) / results.length)).toFixed(1)}%`;
  const [leaking, excessive] = [count(({ leaked }) => leaked.length > 0), count(({ excess }) => excess.length > 0)];
  printRow([label, results.length, right, leaking, excessive]);
}

function printErrors({ text, leaked, excess }: Result): void {
  const quote = (spans: Span[]): string => JSON.stringify(spans.map(({ start, end }) => text.slice(start, end)));
  console.log(`${JSON.stringify(text)}\n  leaked ${quote(leaked)}, hid too much in ${quote(excess)}`);
}

const files = readdirSync(import.meta.dirname).filter((file) => file.endsWith(".txt"));
const languages = files.sort().map((file) => ({ language: file.replace(".txt", ""), results: measure(file) }));
const all = languages.flatMap(({ results }) => results);

printRow(["language", "messages", "exactly right", "leak", "hide too much"]);
for (const { language, results } of languages) printFigures(language, results);
printFigures("all", all);
if (options.show) for (const result of all.filter(isWrong)) printErrors(result);
