import { type Person, partsOf } from "./people.ts";
import { mentions } from "./task.ts";

/** The parts of these people's values that stand in the raw text of a call. */
export function plantedIn(raw: string, people: Person[]): string[] {
  // The "n" of an escaped line break would join the word after it.
  const text = raw.replaceAll("\\n", " ");
  return people.flatMap(partsOf).filter((part) => mentions(text, part));
}
