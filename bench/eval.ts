// Measures the whole detector on labelled sets and on traffic. Usage: npm run eval -- DATA_DIR [--hidden]
import { readdirSync } from "node:fs";
import { createDetector } from "../shared/detect/detector.ts";
import type { Finding } from "../shared/detect/types.ts";
import { scanText } from "../shared/read/scan-text.ts";
import { rates, readJsonLines, type Tally, tally } from "./labelled.ts";

const IDENTIFIERS = ["person", "address", "email", "phone", "card", "iban", "national_id", "ip", "secret"];

const detector = createDetector();
/** A public figure is found, but passes under the default policy. */
const countsPublic = !process.argv.includes("--hidden");
const scan = (text: string): Finding[] => scanText(detector, text).filter((finding) => countsPublic || !finding.public);

function printRates(label: string, tallies: Tally[]): void {
  const { recall, precision } = rates(tallies);
  const labelled = tallies.reduce((sum, counts) => sum + counts.labelled, 0);
  console.log(
    label.padEnd(22),
    String(labelled).padStart(8),
    recall.toFixed(3).padStart(7),
    precision.toFixed(3).padStart(10),
  );
}

function printCount(label: string, findings: Finding[]): void {
  const types = [...new Set(findings.map(({ type }) => type))].sort();
  const counts = types.map((type) => `${type} ${findings.filter((finding) => finding.type === type).length}`);
  console.log(`${label}: ${findings.length}${counts.length > 0 ? ` (${counts.join(", ")})` : ""}`);
}

const data = process.argv[2];
if (data === undefined) throw new Error("Name the data folder: npm run eval -- DATA_DIR");

console.log(`${"set".padEnd(22)} labelled  recall  precision`);
for (const file of readdirSync(`${data}/eval`).sort()) {
  const tallies = tally(readJsonLines(`${data}/eval/${file}`), scan, IDENTIFIERS);
  printRates(file.replace(".jsonl", ""), [...tallies.values()]);
  if (tallies.size > 1) for (const [type, counts] of tallies) printRates(`  ${type}`, [counts]);
}

const runs = readJsonLines<{ messages: { content?: string | null }[] }>(`${data}/traffic/coding-agents.jsonl`);
const inMessages = runs.flatMap(({ messages }) => messages.flatMap(({ content }) => scan(content ?? "")));
const schemas = readJsonLines(`${data}/traffic/mcp-schemas.jsonl`);
console.log();
printCount(
  "Identifiers in coding-agents",
  inMessages.filter(({ type }) => IDENTIFIERS.includes(type)),
);
printCount(
  "Findings in mcp-schemas",
  schemas.flatMap(({ text }) => scan(text)),
);
