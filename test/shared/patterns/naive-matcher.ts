import fc from "fast-check";

/** The oracle: what JavaScript's own backtracking engine finds, one pattern after another. */
export function naiveMatches(rules, text) {
  return rules.flatMap((rule, index) =>
    [...text.matchAll(new RegExp(rule.pattern, rule.ignoreCase ? "dgmi" : "dgm"))]
      .map(({ indices }) =>
        indices.groups && "value" in indices.groups ? (indices.groups.value ?? [0, 0]) : indices[0],
      )
      .filter(([start, end]) => end > start)
      .map(([start, end]) => ({ index, start, end })),
  );
}

/** Lengths of pieces, to be used round and round. */
export const cuttings = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1, maxLength: 6 });

export function cut(text, lengths) {
  const pieces = [];
  for (let at = 0; at < text.length; at += pieces.at(-1).length) {
    pieces.push(text.slice(at, at + lengths[pieces.length % lengths.length]));
  }
  return pieces;
}
