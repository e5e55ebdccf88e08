// Each language's speed beside spaCy's model for it, on that language's labelled text.
import { report } from "./figures.ts";
import { readJsonLines } from "./labelled.ts";
import { PEER_PYTHON, runSpacy } from "./peers/peers.ts";
import { charsIn, newWeir, speed } from "./scan-speed.ts";
import { halvesOf } from "./scan-texts.ts";

/** Has a spaCy model's folder under each language's code. */
const MODELS = process.env.WEIR_SPACY_MODELS;
const SETS: Record<string, string> = {
  en: "train/wikigold",
  zh: "train/multiconer-zh-train",
  de: "train/germeval-de-train",
  fr: "train/popcorn-fr-train",
  es: "traffic/commonvoice-es",
  pt: "train/uner-pt-bosque-train",
  it: "traffic/prose-it",
  nl: "traffic/prose-nl",
  pl: "train/kpwr-pl-train",
  ru: "train/factrueval-ru-train",
  ja: "train/stockmark-ja-train",
  ko: "traffic/prose-ko",
};
const PARAGRAPH_CHARS = 500;
/** spaCy would take minutes over all the text. */
const SPACY_PARAGRAPHS = 40;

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
  const { tag } = await newWeir();
  const detector = (await newWeir()).createDetector();
  for (const [language, set] of Object.entries(SETS)) {
    const texts = paragraphsOf(`${dataDir}/${set}.jsonl`);
    const sample = halvesOf(texts)[1].slice(0, SPACY_PARAGRAPHS);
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
