import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { createDetector } from "../shared/detect/detector.ts";
import { BUILT_IN } from "../shared/detect/rulebook.ts";
import { guardrails, openRedaction, peersInstalled, type Scanner, timePresidio } from "./peers/peers.ts";
import type { IsolateFigures } from "./scan-isolate.ts";
import { type Corpus, corpora } from "./scan-texts.ts";

const MIN_TIMED_MS = 1000;
const WARM_UP_MS = 500;
const TOKEN_CHARS = 4;
/** Presidio would take minutes over a whole corpus, so it and Weir are compared on every tenth text. */
const PRESIDIO_STRIDE = 10;

const detector = createDetector();
const everyPattern = BUILT_IN.patterns.select(() => true);
const expressions = BUILT_IN.entries.map(({ pattern, ignoreCase }) => new RegExp(pattern, ignoreCase ? "gmi" : "gm"));

const patternScan: Scanner = (text) => BUILT_IN.patterns.find(text, everyPattern).length;
const fullScan: Scanner = (text) => detector.scan(text).length;
const nativeScan: Scanner = (text) => {
  let count = 0;
  for (const expression of expressions) {
    for (let match = expression.exec(text); match; match = expression.exec(text)) {
      if (!match.groups || match.groups.value) count++;
    }
  }
  return count;
};

const charsIn = (texts: string[]): number => texts.reduce((sum, text) => sum + text.length, 0);

interface Speed {
  /** Million characters a second. */
  rate: number;
  findings: number;
}

async function passes(scanner: Scanner, texts: string[], atLeastMs: number): Promise<Speed> {
  const started = performance.now();
  let count = 0;
  let findings = 0;
  do {
    findings = 0;
    for (const text of texts) {
      const found = scanner(text);
      findings += typeof found === "number" ? found : await found;
    }
    count++;
  } while (performance.now() - started < atLeastMs);
  return { rate: (count * charsIn(texts)) / (performance.now() - started) / 1000, findings };
}

async function speed(scanner: Scanner, texts: string[]): Promise<Speed> {
  await passes(scanner, texts, WARM_UP_MS);
  return passes(scanner, texts, MIN_TIMED_MS);
}

function print(name: string, { rate, findings }: Speed, weir?: Speed): void {
  const ratio = weir ? `  Weir is ${(weir.rate / rate).toFixed(1)}x` : "";
  console.log(
    `  ${name.padEnd(28)}${rate.toPrecision(3).padStart(8)} M chars/s${`${findings}`.padStart(7)} found${ratio}`,
  );
}

async function compareScanners({ texts, english }: Corpus): Promise<void> {
  const patterns = await speed(patternScan, texts);
  const native = await speed(nativeScan, texts);
  assert.equal(patterns.findings, native.findings, "the pattern scan and the native RegExps disagree");
  print(`Weir, ${expressions.length} patterns`, patterns);
  print("the same as native RegExps", native, patterns);
  if (peersInstalled()) print("@openai/guardrails PII", await speed(guardrails(), texts), patterns);

  const full = await speed(fullScan, texts);
  assert.ok(full.findings > 0, "the detector found nothing");
  print("Weir, full detection", full);
  if (peersInstalled()) print("openredaction", await speed(openRedaction(), texts), full);

  const python = process.env.WEIR_PRESIDIO_PYTHON;
  if (!python || !english) return;
  const sample = texts.filter((_, index) => index % PRESIDIO_STRIDE === 0);
  const { seconds, findings } = timePresidio(python, sample);
  print(
    "Presidio, a tenth of texts",
    { rate: charsIn(sample) / seconds / 1e6, findings },
    await speed(fullScan, sample),
  );
}

async function measureStreams({ texts }: Corpus, types: ReadonlySet<string>): Promise<void> {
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
  const held: number[] = [];
  for (const text of texts)
    assert.equal(streamed(text, TOKEN_CHARS, held), streamed(text, text.length), "cuts mattered");
  held.sort((a, b) => a - b);
  const quantile = (share: number): number => held[Math.floor(held.length * share)];
  const { rate } = await speed((text) => streamed(text, TOKEN_CHARS), texts);
  const pace = `${(rate / TOKEN_CHARS).toPrecision(3)} M tokens/s`;
  console.log(
    `  stream of ${[...types].join(" and ")}: ${pace}; held median ${quantile(0.5)}, 99th percentile ${quantile(0.99)}`,
  );
}

function measureIsolate(dataDir: string | undefined): void {
  const script = fileURLToPath(new URL("scan-isolate.ts", import.meta.url));
  const banner = {
    js: 'import { createRequire } from "node:module"; const require = createRequire(process.execPath);',
  };
  const bundle = buildSync({
    entryPoints: [script],
    bundle: true,
    write: false,
    platform: "node",
    format: "esm",
    banner,
  });
  const args = ["--expose-gc", "--input-type=module", "-", ...(dataDir === undefined ? [] : [dataDir])];
  const output = execFileSync(process.execPath, args, { input: bundle.outputFiles[0].text, encoding: "utf8" });
  const { loadMs, coldMs, warmMs, heapBytes }: IsolateFigures = JSON.parse(output);
  console.log(`A new process loads rules and model in ${loadMs.toFixed(0)} ms`);
  console.log(`  scanning the first 100 KB: ${coldMs.toFixed(1)} ms, and ${warmMs.toFixed(1)} ms when warm`);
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
