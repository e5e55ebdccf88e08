import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

import { guardrails, openRedaction, PEER_PYTHON, peersInstalled, runPresidio, type Scanner } from "./peers/peers.ts";
import type { IsolateFigures } from "./scan-isolate.ts";
import { charsIn, newWeir, type Speed, speed, type Weir } from "./scan-speed.ts";
import { type Corpus, corpora, halvesOf } from "./scan-texts.ts";

const TOKEN_CHARS = 4;
/** Presidio would take minutes over a whole corpus, so it reads every tenth text. */
const PRESIDIO_STRIDE = 10;

function nativeScanner(entries: Weir["BUILT_IN"]["entries"]): Scanner {
  const expressions = entries.map(({ pattern, ignoreCase }) => new RegExp(pattern, ignoreCase ? "gmi" : "gm"));
  return (text) => {
    let count = 0;
    for (const expression of expressions) {
      for (let match = expression.exec(text); match; match = expression.exec(text)) {
        if (!match.groups || match.groups.value) count++;
      }
    }
    return count;
  };
}

function print(name: string, { rate, findings }: Speed, weir?: Speed): void {
  const ratio = weir ? `  Weir is ${(weir.rate / rate).toFixed(1)}x` : "";
  console.log(
    `  ${name.padEnd(28)}${rate.toPrecision(3).padStart(8)} M chars/s${`${findings}`.padStart(7)} found${ratio}`,
  );
}

async function compareScanners({ texts, language }: Corpus): Promise<void> {
  const [full, withoutNames] = [
    (await newWeir()).createDetector(),
    (await newWeir()).createDetector().without(["tagger"]),
  ];
  const fullSpeed = await speed((text) => full.scan(text).length, texts);
  assert.ok(fullSpeed.findings > 0, "the detector found nothing");
  print("Weir, full detection", fullSpeed);
  if (peersInstalled()) print("openredaction", await speed(openRedaction(), texts), fullSpeed);
  if (PEER_PYTHON) {
    const [, timed] = halvesOf(texts);
    const sample = timed.filter((_, index) => index % PRESIDIO_STRIDE === 0);
    const { seconds, findings } = runPresidio(sample, language);
    print(
      "Presidio, a tenth of texts",
      { rate: charsIn(sample) / seconds / 1e6, findings: findings.flat().length },
      fullSpeed,
    );
  }

  // That check finds no names.
  const rulesSpeed = await speed((text) => withoutNames.scan(text).length, texts);
  print("Weir, without the tagger", rulesSpeed);
  if (peersInstalled()) print("@openai/guardrails PII", await speed(guardrails(), texts), rulesSpeed);

  const { patterns, entries } = (await newWeir()).BUILT_IN;
  const every = patterns.select(() => true);
  const patternSpeed = await speed((text) => patterns.find(text, every).length, texts);
  const native = await speed(nativeScanner(entries), texts);
  assert.equal(patternSpeed.findings, native.findings, "the pattern scan and the native RegExps disagree");
  print(`Weir, ${entries.length} patterns`, patternSpeed);
  print("the same as native RegExps", native, patternSpeed);
}

async function measureStreams({ texts }: Corpus, types: ReadonlySet<string>): Promise<void> {
  const detector = (await newWeir()).createDetector();
  const streamed = (text: string, tokenChars: number, held?: number[]): number => {
    const stream = detector.stream(types);
    let count = 0;
    for (let at = 0; at < text.length; at += tokenChars) {
      const { settled, findings } = stream.push(text.slice(at, at + tokenChars));
      held?.push(Math.min(text.length, at + tokenChars) - settled);
      count += findings.length;
    }
    return count + stream.end().findings.length;
  };
  const { rate } = await speed((text) => streamed(text, TOKEN_CHARS), texts);
  const held: number[] = [];
  for (const text of texts)
    assert.equal(streamed(text, TOKEN_CHARS, held), streamed(text, text.length), "cuts mattered");
  held.sort((a, b) => a - b);
  const quantile = (share: number): number => held[Math.floor(held.length * share)];
  const pace = `${(rate / TOKEN_CHARS).toPrecision(3)} M tokens/s`;
  console.log(
    `  stream of ${[...types].join(" and ")}: ${pace}; held median ${quantile(0.5)}, 99th percentile ${quantile(0.99)}`,
  );
}

function measureIsolate(dataDir: string | undefined): void {
  const script = fileURLToPath(new URL("scan-isolate.ts", import.meta.url));
  const args = ["--expose-gc", "--import", "tsx", script, ...(dataDir === undefined ? [] : [dataDir])];
  const { coldMs, warmMs, heapBytes }: IsolateFigures = JSON.parse(
    execFileSync(process.execPath, args, { encoding: "utf8" }),
  );
  console.log(
    `A new process scans its first 100 KB in ${coldMs.toFixed(1)} ms, and in ${warmMs.toFixed(1)} ms when warm`,
  );
  console.log(`  heap and buffers after 100 MB: ${(heapBytes / 2 ** 20).toFixed(1)} MB`);
}

/** Detection speed beside its peers, on the traffic in `dataDir` or on generated text. */
export async function run(dataDir: string | undefined): Promise<void> {
  if (!peersInstalled()) console.log("Peers are left out. Install them with: npm ci --prefix bench/peers");
  for (const corpus of corpora(dataDir)) {
    console.log(`${corpus.name}: ${corpus.texts.length} texts, ${charsIn(corpus.texts)} characters`);
    await compareScanners(corpus);
    for (const types of [["secret"], ["secret", "internal_host"]]) await measureStreams(corpus, new Set(types));
  }
  measureIsolate(dataDir);
}
