// Trains both networks and writes them to rules/model. Usage: npm run train -- DATA_DIR
import { Characters, MARGIN } from "../../shared/detect/tagger/characters.ts";
import { visitCandidates } from "../../shared/detect/tagger/han-candidates.ts";
import { describeSpan } from "../../shared/detect/tagger/han-features.ts";
import { findHanNames } from "../../shared/detect/tagger/han-names.ts";
import { isCandidate } from "../../shared/detect/tagger/latin-candidates.ts";
import { describeWord } from "../../shared/detect/tagger/latin-features.ts";
import { findLatinNames, type Name } from "../../shared/detect/tagger/latin-names.ts";
import { Features, Network, type PackedNetwork, SCORE_SCALE } from "../../shared/detect/tagger/network.ts";
import { PADDING, WINDOW_UNITS, Words } from "../../shared/detect/tagger/words.ts";
import { type Row, rates, readJsonLines, tally } from "../labelled.ts";
import { type Example, exampleOf, fit } from "./fit.ts";
import { HAN_TEMPLATES, hanText, readClauses } from "./han-text.ts";
import { latinText, readLabelled } from "./latin-text.ts";
import { writeModel } from "./pack.ts";
import { Random } from "./random.ts";

const SEED = 1;
const LATIN_KEYS = 14_000;
const HAN_KEYS = 8_000;
const NEAR_MISS_SHARE = 0.35;
const HAN_ROWS = 60_000;
/** A miss is a leak, so the threshold is the one with the best recall at this precision on held-out text. */
const LATIN_PRECISION = 0.81;
/** Higher, because the held-out Chinese is written from templates and easier than real text. */
const HAN_PRECISION = 0.87;
/** The threshold is low to suit noisy chat. Code, products and UI words are kept this far below it, in log odds. */
const QUIET_MARGIN = 2;
const SHIFTS = Array.from({ length: 29 }, (_, step) => step / 8);

const words = new Words();
const characters = new Characters();
const features = new Features();

function latinExamples({ text, spans }: Row, margin: number): Example[] {
  const examples: Example[] = [];
  words.read(text.slice(0, WINDOW_UNITS));
  for (let word = PADDING; word < words.end; word++) {
    const type = spans.find(({ start, end }) => start <= words.starts[word] && words.starts[word] < end)?.type;
    if (type === "unsure" || !isCandidate(words, word)) continue;
    describeWord(words, word, features);
    examples.push(exampleOf(features, type === "person", type === "person" ? 0 : margin));
  }
  return examples;
}

function hanExamples({ text, spans }: Row, random: Random): Example[] {
  const examples: Example[] = [];
  characters.read(text);
  visitCandidates(characters, (start, end, kind) => {
    const name = spans.find((span) => span.start < end - MARGIN && start - MARGIN < span.end);
    const isName = name?.start === start - MARGIN && name.end === end - MARGIN;
    // Near misses teach where a name ends. All of them would also teach that a name of doubtful length is none.
    if (name && !isName && !random.chance(NEAR_MISS_SHARE)) return;
    describeSpan(characters, start, end, kind, features);
    examples.push(exampleOf(features, isName));
  });
  return examples;
}

const shifted = (packed: PackedNetwork, logOdds: number): PackedNetwork => ({
  ...packed,
  bias: packed.bias + logOdds * SCORE_SCALE,
});

/** How far to move the network's log odds, so that a score of zero is the chosen threshold. */
function chooseShift(
  packed: PackedNetwork,
  heldOut: Row[],
  find: (text: string, network: Network) => Name[],
  leastPrecision: number,
): number {
  const results = SHIFTS.map((shift) => {
    const network = new Network(shifted(packed, shift));
    const counted = (text: string) =>
      find(text, network)
        .filter(({ score }) => score >= 0)
        .map((name) => ({ ...name, type: "person" }));
    return { shift, ...rates(tally(heldOut, counted, ["person"]).values()) };
  });
  const chosen = results.findLast(({ precision }) => precision >= leastPrecision) ?? results[0];
  console.log(
    `  held out: recall ${chosen.recall.toFixed(3)}, precision ${chosen.precision.toFixed(3)}, shift ${chosen.shift}`,
  );
  return chosen.shift;
}

function trainLatin(data: string): PackedNetwork {
  const read = (...names: string[]): Row[] => names.flatMap((name) => readLabelled(data, name));
  const labelled = read("btc-train", "wnut17-train", "wikigold");
  const heldOut = read("btc-dev", "wnut17-dev");
  // Long and all alike, so they are shown once and without variants.
  const documents = [...read("tab144-train"), ...readJsonLines(`${data}/train/ncbi-disease-train.jsonl`).slice(0, 150)];
  const train = (rows: Row[]): PackedNetwork => {
    const random = new Random(SEED);
    const { natural, written } = latinText(data, rows, random);
    const examples = [
      ...natural.flatMap((row) => latinExamples(row, 0)),
      ...[...written, ...documents].flatMap((row) => latinExamples(row, QUIET_MARGIN)),
    ];
    return fit(examples, LATIN_KEYS, random);
  };
  const find = (text: string, network: Network): Name[] => {
    words.read(text);
    return findLatinNames(words, network);
  };
  const first = train(labelled);
  const shift = chooseShift(first, heldOut, find, LATIN_PRECISION);
  // With the threshold fixed, the held-out text is learned too: twice, as it is the most like chat.
  return shifted(train([...labelled, ...heldOut, ...heldOut]), shift);
}

function trainHan(data: string): PackedNetwork {
  const random = new Random(SEED);
  const clauses = readClauses(data);
  const isHeldOut = (_: string, at: number): boolean => at % 6 === 0;
  const isShown = (item: string, at: number): boolean => !isHeldOut(item, at);
  const train = (rows: Row[]): PackedNetwork =>
    fit(
      rows.flatMap((row) => hanExamples(row, random)),
      HAN_KEYS,
      random,
    );
  const find = (text: string, network: Network): Name[] => {
    characters.read(text);
    return findHanNames(characters, network);
  };
  const first = train(hanText(data, clauses.filter(isShown), HAN_TEMPLATES.filter(isShown), HAN_ROWS, random));
  const heldOut = hanText(data, clauses.filter(isHeldOut), HAN_TEMPLATES.filter(isHeldOut), 3000, random);
  const shift = chooseShift(first, heldOut, find, HAN_PRECISION);
  return shifted(train(hanText(data, clauses, HAN_TEMPLATES, HAN_ROWS, random)), shift);
}

const [data, only] = process.argv.slice(2);
if (data === undefined) throw new Error("Name the data folder: npm run train -- DATA_DIR [latin|han]");
for (const [script, train] of Object.entries({ latin: trainLatin, han: trainHan })) {
  if ((only ?? script) !== script) continue;
  console.log(`Training the ${script} network`);
  writeModel(`${script}-network`, train(data));
}
