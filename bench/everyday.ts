// Counts the everyday sentences with no name that Weir would alter, among those that are never trained on.
// Usage: npm run everyday -- DATA_DIR
import { createDetector } from "../shared/detect/detector.ts";
import { scanText } from "../shared/read/scan-text.ts";
import { readJsonLines } from "./labelled.ts";
import { isHeldOut } from "./train/natural-text.ts";
import { RECIPES, REQUESTS } from "./train/recipes.ts";
import { withVerdicts } from "./train/verdicts.ts";

const data = process.argv[2];
if (data === undefined) throw new Error("Name the data folder: npm run everyday -- DATA_DIR");

const detector = createDetector();
const isAltered = (text: string): boolean =>
  scanText(detector, text).some((finding) => !finding.public && ["person", "address"].includes(finding.type));

const sets = Object.values(RECIPES).flatMap(({ everyday = [] }) => everyday);
for (const set of [...sets.filter((name) => !name.startsWith("prose")), REQUESTS]) {
  const rows = withVerdicts(set, readJsonLines(`${data}/traffic/${set}.jsonl`));
  const nameless = rows.filter(isHeldOut).filter(({ spans }) => spans.length === 0);
  const altered = nameless.filter(({ text }) => isAltered(text)).length;
  console.log(`${set.padEnd(16)} ${altered} of ${nameless.length}, ${((100 * altered) / nameless.length).toFixed(1)}%`);
}
