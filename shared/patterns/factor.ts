import type { Pattern } from "./parse.ts";

/** Each shared character nests one level deeper. */
const MAX_WORD_PARTS = 40;

const partsOf = (pattern: Pattern): Pattern[] => (pattern.kind === "sequence" ? pattern.items : [pattern]);

/** The same number for alternatives that start with the same fixed character; any two such characters are disjoint. */
function initial(pattern: Pattern): number | undefined {
  const parts = partsOf(pattern);
  const [head] = parts;
  return head?.kind === "char" && parts.length <= MAX_WORD_PARTS ? head.letter : undefined;
}

function sharingInitial(words: Pattern[]): Pattern {
  if (words.length === 1) return words[0];
  const tails = words.map((word): Pattern => ({ kind: "sequence", items: partsOf(word).slice(1) }));
  return { kind: "sequence", items: [partsOf(words[0])[0], { kind: "choice", items: tails }] };
}

/**
 * Turns `secret|key|session` into `key|s(?:ecret|ession)`, so that a list of words costs one thread and not one a word.
 * Words with different initials never compete, so sorting them keeps every priority.
 */
export function factor(alternatives: readonly Pattern[]): Pattern[] {
  const factored: Pattern[] = [];
  const run = new Map<number, Pattern[]>();
  const endRun = (): void => {
    for (const [, words] of [...run].sort(([a], [b]) => a - b)) factored.push(sharingInitial(words));
    run.clear();
  };
  for (const alternative of alternatives) {
    const letter = initial(alternative);
    if (letter !== undefined) run.set(letter, [...(run.get(letter) ?? []), alternative]);
    else {
      endRun();
      factored.push(alternative);
    }
  }
  endRun();
  return factored;
}
