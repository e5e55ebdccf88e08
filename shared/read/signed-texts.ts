import type { JsonNode } from "../base/json/node.ts";
import { applyEdits, type Edit, type Span } from "../base/text.ts";
import type { ReadPassage } from "./passage.ts";
import type { Rewrite } from "./types.ts";

/** Gives the edits that take a signature's reasoning out of a body, or throws a `Refusal` if it cannot do without. */
export type Omission = () => Edit[];

/** Values that a signature covers. */
export interface Signed {
  nodes: readonly JsonNode[];
  /** The JSON that is sent for each, where Weir has swapped back what the model wrote. */
  originals?: readonly string[];
  omission: Omission;
}

/** One of them in its body. */
export interface SignedText extends Span {
  passage: ReadPassage;
  /** Among the body's passages. */
  index: number;
  omission: Omission;
}

/** A signed text that has to change is of no use as reasoning. That goes, and what else the signature covered is rewritten. */
export function withBrokenSignatures(
  edits: Edit[],
  texts: readonly SignedText[],
  rewrites: readonly Rewrite[],
): Edit[] {
  const omissions = new Set<Omission>();
  const rewritten: Edit[] = [];
  for (const { start, end, passage, index, omission } of texts) {
    const inner = rewrites[index] === "" ? [] : passage.edits(rewrites[index]);
    if (inner.length === 0) continue;
    omissions.add(omission);
    rewritten.push({ start, end, text: applyEdits(passage.source, inner) });
  }
  if (omissions.size === 0) return edits;

  const overriding = new Set([...[...omissions].flatMap((omission) => omission()), ...rewritten]);
  let overriddenTo = 0;
  return [...overriding, ...edits]
    .sort((a, b) => a.start - b.start || Number(overriding.has(b)) - Number(overriding.has(a)))
    .filter((edit) => {
      if (edit.start < overriddenTo) return false;
      if (overriding.has(edit)) overriddenTo = edit.end;
      return true;
    });
}
