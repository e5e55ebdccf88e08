import { type Characters, MARGIN } from "./characters.ts";
import { visitCandidates } from "./han-candidates.ts";
import { describeSpan } from "./han-features.ts";
import type { Name } from "./latin-names.ts";
import { Features, LOWEST_SCORE, type Network } from "./network.ts";

const features = new Features();

/** Finds names in Chinese text. Of candidates that overlap, the likeliest wins. */
export function findHanNames(text: Characters, network: Network): Name[] {
  const likely: Name[] = [];
  visitCandidates(text, (start, end, kind) => {
    describeSpan(text, start, end, kind, features);
    const score = network.score(features);
    if (score >= LOWEST_SCORE) likely.push({ start: start - MARGIN, end: end - MARGIN, score });
  });
  const names: Name[] = [];
  for (const name of likely.sort((one, other) => one.start - other.start)) {
    const last = names.at(-1);
    if (last === undefined || last.end <= name.start) names.push(name);
    else if (name.score > last.score) names[names.length - 1] = name;
  }
  return names;
}
