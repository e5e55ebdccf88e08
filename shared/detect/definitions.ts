import { DATA_TYPES } from "./data-types.ts";
import { wordBefore } from "./score-match.ts";
import { isChoice, listsPeople } from "./tagger/places.ts";
import type { Finding, Place } from "./types.ts";

const EXAMPLE_WORDS = ["e.g", "eg", "example", "such as", "like", "format", "pattern", "例如", "比如", "示例", "格式"];
/** Descriptions are full of methods and laws that are named after people. */
const SURE_NAME = 0.9;
const SURE_CHOICE = 0.85;

/**
 * Whether a built-in finding in a tool's definition only explains the tool, so that replacing it would change what the
 * tool means. A key of a certain format never does.
 */
export function explainsTool(finding: Finding, text: string, place: Place): boolean {
  if (finding.type === "secret" && !finding.generic) return false;
  if (DATA_TYPES.get(finding.type)?.kind === "attribute") return true;
  const least = listsPeople(place) ? 0 : isChoice(place) ? SURE_CHOICE : SURE_NAME;
  if (finding.rule === "tagger" && finding.confidence < least) return true;
  return wordBefore(EXAMPLE_WORDS, text, finding.start, place.field) !== undefined;
}
