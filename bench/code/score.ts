// Scores the detector on one side of the code corpus.
// Usage: npm run code:score -- CORPUS_DIR/held-out DATA_DIR [--list]
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { createDetector } from "../../shared/detect/detector.ts";
import type { Finding } from "../../shared/detect/types.ts";
import { scanText } from "../../shared/read/scan-text.ts";
import { isHidden, readJsonLines, readLines } from "../labelled.ts";
import { Random } from "../train/random.ts";
import { type Names, plant } from "./planted.ts";

const [side, data, flag] = process.argv.slice(2);
if (data === undefined) throw new Error("Usage: npm run code:score -- CORPUS_DIR/held-out DATA_DIR [--list]");

const KINDS: Record<string, string> = { person: "name", username: "name", secret: "secret" };
const STREAM_PIECE_CHARS = 23;
const PLANT_EVERY = 3;

const detector = createDetector();
const hiddenIn = (text: string): Finding[] => scanText(detector, text).filter((finding) => !finding.public);
const pieces = readdirSync(side).flatMap((file) =>
  readJsonLines(`${side}/${file}`).map(({ text }) => ({ text, language: file.split(".")[0] })),
);
const megabytes = pieces.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0) / 1e6;
const printRate = (what: string, count: number): void =>
  console.log(`${what}: ${count}, ${(count / megabytes).toFixed(2)} a MB`);

/** A label is a hash, so that nobody's name is kept here. A value with no label counts as false. */
const labelOf = (kind: string, value: string): string =>
  createHash("sha256").update(`${kind} ${value}`).digest("hex").slice(0, 10);
const trueValues = new Set(
  readLines(fileURLToPath(new URL("true-values.txt", import.meta.url))).flatMap((line) => line.split(" ")),
);

function scoreFindings(): void {
  const counts: Record<string, number> = { "false names": 0, "true names": 0, "false secrets": 0, "true secrets": 0 };
  const unlabelled = new Map<string, { count: number; excerpt: string }>();
  for (const { text } of pieces) {
    for (const { type, rule, start, end } of hiddenIn(text)) {
      const kind = KINDS[type];
      if (kind === undefined) continue;
      const label = labelOf(kind, text.slice(start, end));
      counts[`${trueValues.has(label)} ${kind}s`]++;
      if (trueValues.has(label)) continue;
      const excerpt = `${text.slice(Math.max(0, start - 30), start)}«${text.slice(start, end)}»${text.slice(end, end + 20)}`;
      const entry = unlabelled.get(label) ?? { count: 0, excerpt: `${kind} ${rule} ${excerpt.replace(/\s+/g, " ")}` };
      unlabelled.set(label, { ...entry, count: entry.count + 1 });
    }
  }
  for (const [what, count] of Object.entries(counts)) printRate(what, count);
  if (flag === "--list") for (const [label, { count, excerpt }] of unlabelled) console.log(label, count, excerpt);
}

/** By default a reply is altered only for secrets. */
function scoreReplies(): void {
  let redactions = 0;
  for (const { text } of pieces) {
    const stream = detector.stream(new Set(["secret"]));
    for (let at = 0; at < text.length; at += STREAM_PIECE_CHARS)
      redactions += stream.push(text.slice(at, at + STREAM_PIECE_CHARS)).findings.length;
    redactions += stream.end().findings.length;
  }
  printRate("redactions in replies", redactions);
}

function readNames(): Names {
  const rows = readLines(`${data}/lists/world-names-faker.tsv`).map((line) => line.split("\t"));
  const latin = rows.filter(([name]) => /^[A-Z][a-zà-ÿ]{2,}$/.test(name));
  const namesOf = (isGiven: boolean): string[] =>
    latin.filter(([, part]) => (part === "given") === isGiven).map(([name]) => name);
  return { given: namesOf(true), family: namesOf(false) };
}

function scorePlanted(): void {
  const names = readNames();
  const random = new Random(1);
  const tallies = new Map<string, boolean[]>();
  for (const [at, { text, language }] of pieces.entries()) {
    if (language === "output" || at % PLANT_EVERY !== 0) continue;
    for (const [kind, sample] of plant(text, language, names, random))
      tallies.set(kind, [...(tallies.get(kind) ?? []), isHidden(sample.text, sample.spans[0], hiddenIn(sample.text))]);
  }
  for (const [kind, hidden] of tallies)
    console.log(
      `planted ${kind}: ${(hidden.filter(Boolean).length / hidden.length).toFixed(3)} of ${hidden.length} hidden`,
    );
}

console.log(`${megabytes.toFixed(1)} MB in ${pieces.length} pieces`);
scoreFindings();
scoreReplies();
scorePlanted();
