import type { AST } from "@eslint-community/regexpp";
import { matches, syntaxOf } from "./pattern.ts";

/** A mask is a layout with `#` for each letter or digit, like `###-##-####`. */
const MAX_MASK_CHARS = 64;
const MAX_MASKS = 8;

export const bare = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, "");

/** Writes the letters and digits of a text into a mask, if there are just as many. */
export function pour(text: string, mask: string): string[] {
  const chars = [...bare(text)];
  return mask.split("#").length - 1 === chars.length ? [mask.replaceAll("#", () => chars.shift() as string)] : [];
}

const masksOfAll = (alternatives: readonly AST.Alternative[]): string[] =>
  alternatives.flatMap(({ elements }) =>
    elements
      .map(masksOfElement)
      .reduce((heads, tails) => heads.flatMap((head) => tails.map((tail) => head + tail)).slice(0, MAX_MASKS), [""]),
  );

function masksOfElement(node: AST.Element): string[] {
  if (node.type === "Assertion") return [""];
  if (node.type === "Group" || node.type === "CapturingGroup") return masksOfAll(node.alternatives);
  if (node.type === "Quantifier") {
    const counts = new Set([node.min, node.min + 1].filter((count) => count <= Math.min(node.max, MAX_MASK_CHARS)));
    const masks = masksOfElement(node.element).flatMap((mask) => [...counts].map((count) => mask.repeat(count)));
    return masks.filter(({ length }) => length <= MAX_MASK_CHARS);
  }
  const mark = [..."- .+()/:"].find((char) => matches(node.raw, char));
  return [mark === undefined || matches(node.raw, "1") ? "#" : mark];
}

/** The shortest layouts that a pattern describes: `^\d{5}(-\d{4})?$` gives `#####` and `#####-####`. */
export const masksOf = (pattern: string): string[] => masksOfAll(syntaxOf(pattern)?.syntax.alternatives ?? []);
