// Trains the tagger and writes it to rules/model. See rules/model/README.md.
import { parseArgs } from "node:util";
import { BEGINS, HIDDEN_UNITS, ROLES, SCORE_SCALE, WHOLE } from "../../shared/detect/tagger/network.ts";
import { GATE_SCALE } from "../../shared/detect/tagger/reader.ts";
import type { Model } from "../../shared/detect/tagger/spans.ts";
import { spacedAddressSamples, unspacedAddressSamples } from "./address-text.ts";
import { codeSamples } from "./code-text.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { fit } from "./fit.ts";
import { fitGate } from "./gate.ts";
import { Inputs } from "./inputs.ts";
import { nameSamples } from "./name-text.ts";
import { writeModel } from "./pack.ts";
import { packFigures } from "./pack-figures.ts";
import { Random } from "./random.ts";
import { RECIPES } from "./recipes.ts";
import { isUnspaced, leanOf, type Sample, type Task } from "./sample.ts";
import { packLanguages } from "./signs.ts";
import { gather } from "./stretches.ts";
import { TASKS } from "./tasks.ts";

const SEED = 1;

/**
 * `leastShare` of a kind of token must be in values for the gate to look at it, and `leastOdds` are the log odds that
 * pass. `reach` is how many tokens around a value are learned from, and `pairs` half the number of rows for keys.
 * `wholeness` is added for each token after a value's first, in log odds, since half a name is a leak.
 */
const SETTINGS = {
  spaced: {
    person: { leastShare: 0.002, leastOdds: -5.25, reach: 1, pairs: 4096, epochs: 7, wholeness: 1.125 },
    address: { leastShare: 0.002, leastOdds: -2.5, reach: 4, pairs: 16_384, epochs: 4, wholeness: 0.5 },
  },
  unspaced: {
    person: { leastShare: 0.02, leastOdds: -3.25, reach: 2, pairs: 8192, epochs: 5, wholeness: 0.25 },
    address: { leastShare: 0.65, leastOdds: 1, reach: 5, pairs: 4096, epochs: 2, wholeness: 0 },
  },
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { accept: { type: "boolean" }, "hold-out": { type: "boolean" } },
});
const [data, corpus, ...only] = positionals;
if (corpus === undefined)
  throw new Error("Usage: npm run train -- DATA_DIR CORPUS_DIR [MODEL...] [--hold-out] [--accept]");
const inputs = new Inputs(data, corpus, { accepts: values.accept, holdsOut: values["hold-out"] });

let code: Sample[] | undefined;

function samplesFor(task: Task, random: Random): Sample[] {
  const { type, language = "" } = task;
  if (isUnspaced(task))
    return type === "person"
      ? nameSamples(inputs, language, [], random)
      : unspacedAddressSamples(inputs, language, random);
  code ??= codeSamples(inputs);
  if (type === "address") return [...spacedAddressSamples(inputs, random), ...code.filter((_, at) => at % 2 === 0)];
  const own = code.filter(({ languages }) => languages?.has(language));
  return [...nameSamples(inputs, language, own, random), ...own];
}

function train(task: Task): Model {
  const random = new Random(SEED);
  const { leastShare, leastOdds, reach, pairs, epochs, wholeness } =
    SETTINGS[isUnspaced(task) ? "unspaced" : "spaced"][task.type];
  const recipe = task.type === "person" ? RECIPES[task.language ?? ""] : undefined;
  const samples = samplesFor(task, random);
  const gate = fitGate(samples, task, leastShare, random);
  const least = leastOdds * GATE_SCALE;
  const lessons = gather(samples, task, gate, least, reach);
  const network = fit(lessons, task.language === "en" ? 2 * pairs : pairs, epochs, random);
  for (let role = 0; role < ROLES; role++) {
    const added = role === BEGINS || role === WHOLE ? leanOf(task) : (recipe?.wholeness ?? wholeness);
    network.output[role * (HIDDEN_UNITS + 1) + HIDDEN_UNITS] += Math.round(added * SCORE_SCALE);
  }
  return { ...network, gate, least };
}

const isWanted = (name: string): boolean => only.length === 0 || only.includes(name);
if (isWanted("figures")) writeModel("figures", packFigures());
if (isWanted("languages")) writeModel("languages", packLanguages(inputs, new Random(SEED)));
for (const [name, task] of Object.entries(TASKS)) {
  if (!isWanted(name)) continue;
  console.log(`Training ${name}`);
  writeModel(name, { ...train(task), fingerprint: fingerprintOf(task) });
}
