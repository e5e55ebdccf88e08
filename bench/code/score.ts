// Scores the detector on one part of the code corpus.
// Usage: npm run code:score -- CORPUS_DIR/held-out DATA_DIR [--list]
import { readdirSync } from "node:fs";
import { createDetector } from "../../shared/detect/detector.ts";
import type { Finding } from "../../shared/detect/types.ts";
import { scanText } from "../../shared/read/scan-text.ts";
import { isHidden, readJsonLines, readLines } from "../labelled.ts";
import { Random } from "../train/random.ts";
import { isTrueValue, labelOf } from "./labels.ts";
import { COMMENT_LEADERS, type Names, plant } from "./planted.ts";

const [part, data, flag] = process.argv.slice(2);
if (data === undefined) throw new Error("Usage: npm run code:score -- CORPUS_DIR/held-out DATA_DIR [--list]");

const KINDS: Record<string, string> = { person: "name", username: "name", secret: "secret" };
/** Types whose form leaves no doubt. */
const SELF_EVIDENT = ["email"];
const STREAM_PIECE_CHARS = 23;
const PLANT_EVERY = 3;

const detector = createDetector();
const hiddenIn = (text: string): Finding[] => scanText(detector, text).filter((finding) => !finding.public);
const pieces = readdirSync(part).flatMap((file) =>
  readJsonLines(`${part}/${file}`).map(({ text }) => ({
    text,
    language: file.split(".")[0],
    project: file.replace(".jsonl", ""),
  })),
);
const megabytes = pieces.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0) / 1e6;
const printRate = (what: string, count: number): void =>
  console.log(`${what}: ${count}, ${(count / megabytes).toFixed(2)} a MB`);

function scoreFindings(): void {
  const counts = new Map<string, number>();
  const unlabelled = new Map<string, { count: number; excerpt: string }>();
  for (const { text, project } of pieces) {
    for (const { type, rule, start, end } of hiddenIn(text)) {
      const kind = KINDS[type] ?? type;
      const label = labelOf(kind, text.slice(start, end));
      const tally = `${kind}, ${SELF_EVIDENT.includes(kind) ? "not labelled" : isTrueValue(kind, text.slice(start, end))}`;
      counts.set(tally, (counts.get(tally) ?? 0) + 1);
      if (!tally.endsWith("false")) continue;
      const excerpt = `${text.slice(Math.max(0, start - 30), start)}«${text.slice(start, end)}»${text.slice(end, end + 20)}`;
      const entry = unlabelled.get(label) ?? {
        count: 0,
        excerpt: `${project} ${kind} ${rule} ${excerpt.replace(/\s+/g, " ")}`,
      };
      unlabelled.set(label, { ...entry, count: entry.count + 1 });
    }
  }
  for (const [what, count] of [...counts].sort()) printRate(what, count);
  if (flag === "--list") for (const [label, { count, excerpt }] of unlabelled) console.log(label, count, excerpt);
}

/** By default a reply is altered only for secrets. */
function scoreReplies(): void {
  const redacted = pieces.flatMap(({ text }) => {
    const stream = detector.stream(new Set(["secret"]));
    const findings: Finding[] = [];
    for (let at = 0; at < text.length; at += STREAM_PIECE_CHARS)
      findings.push(...stream.push(text.slice(at, at + STREAM_PIECE_CHARS)).findings);
    return findings.concat(stream.end().findings).map(({ start, end }) => text.slice(start, end));
  });
  printRate("redactions in replies", redacted.length);
  printRate("redactions in replies, false", redacted.filter((value) => !isTrueValue("secret", value)).length);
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
    if (!(language in COMMENT_LEADERS) || at % PLANT_EVERY !== 0) continue;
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
