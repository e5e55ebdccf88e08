// Each language's speed beside spaCy's model for it, on that language's labelled text.
import { report } from "./figures.ts";
import { readJsonLines } from "./labelled.ts";
import { PEER_PYTHON, runSpacy } from "./peers/peers.ts";
import { charsIn, newWeir, speed } from "./scan-speed.ts";
import { halvesOf } from "./scan-texts.ts";

/** Has a spaCy model's folder under each language's code. */
const MODELS = process.env.WEIR_SPACY_MODELS;
/** Nothing was trained on these, but for Italian, which has no other set. */
const SETS: Record<string, string> = {
  en: "eval/uner-en-pud-test",
  zh: "eval/uner-zh-pud-test",
  de: "eval/germeval-de-test",
  fr: "eval/popcorn-fr-test",
  es: "eval/meddocan-es-test",
  pt: "eval/uner-pt-bosque-dev",
  it: "traffic/prose-it",
  nl: "eval/multiconer-nl-test",
  pl: "eval/kpwr-pl-test",
  ru: "eval/factrueval-ru-test",
  ja: "eval/stockmark-ja-test",
  ko: "eval/multiconer-ko-test",
};
const PARAGRAPH_CHARS = 500;

function paragraphsOf(path: string): string[] {
  const paragraphs = [""];
  for (const { text } of readJsonLines(path)) {
    if (paragraphs[paragraphs.length - 1].length >= PARAGRAPH_CHARS) paragraphs.push("");
    paragraphs[paragraphs.length - 1] += `${text} `;
  }
  return paragraphs;
}

export async function run(dataDir: string | undefined): Promise<void> {
  if (!dataDir || !PEER_PYTHON || !MODELS) {
    console.log("  Left out: it needs DATA_DIR, WEIR_PEER_PYTHON and WEIR_SPACY_MODELS.");
    return;
  }
  for (const [language, set] of Object.entries(SETS)) {
    const { tag } = await newWeir();
    const detector = (await newWeir()).createDetector();
    const texts = paragraphsOf(`${dataDir}/${set}.jsonl`);
    const sample = halvesOf(texts)[1];
    const seconds = runSpacy(sample, `${MODELS}/${language}`);
    const compare = (what: string, { rate }: { rate: number }, spacySeconds: number): void =>
      report(
        `${language}: ${what}`,
        (rate * 1e6 * spacySeconds) / charsIn(sample),
        "x",
        `${rate.toFixed(1)} M chars/s`,
        { atLeast: 100 },
      );
    compare("the tagger against its names alone", await speed((text) => tag(text).length, texts), seconds.names);
    compare(
      "full detection against the whole model",
      await speed((text) => detector.scan(text).length, texts),
      seconds.whole,
    );
  }
}
