import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { liftIntoString, removeChildren } from "../../../shared/base/json/edit.ts";
import type { JsonNode } from "../../../shared/base/json/node.ts";
import { parseJson } from "../../../shared/base/json/parse.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { applyEdits } from "../../../shared/base/text.ts";
import { SEEDED } from "../support.ts";

function toValue(node: JsonNode): unknown {
  if (node.kind === "array") return node.children.map(toValue);
  if (node.kind === "object") return Object.fromEntries(node.children.map((child) => [child.key, toValue(child)]));
  return node.string ?? JSON.parse(node.raw);
}

const outcome = (parse: () => unknown): string => {
  try {
    return JSON.stringify(parse());
  } catch (error) {
    if (error instanceof Refusal || error instanceof SyntaxError) return "refused";
    throw error;
  }
};

const source = fc
  .tuple(fc.jsonValue({ stringUnit: "binary" }), fc.constantFrom(0, 2))
  .map(([value, indent]) => JSON.stringify(value, null, indent));

describe("the JSON walker", () => {
  it("reads what JSON.parse reads, and refuses what it refuses", () => {
    const damage = fc.tuple(
      fc.nat(),
      fc.nat(2),
      fc.constantFrom("", "", '"', "\\", ",", "]", "}", ":", "0", "-", ".", "e", "\n", "\\u", " "),
    );
    fc.assert(
      fc.property(source, damage, (text, [place, removed, added]) => {
        const at = place % (text.length + 1);
        const damaged = text.slice(0, at) + added + text.slice(at + removed);
        expect(outcome(() => toValue(parseJson(damaged)))).toBe(outcome(() => JSON.parse(damaged)));
      }),
      { ...SEEDED, numRuns: 3000 },
    );
  });

  it("edits a string's value without touching the escapes around the edit", () => {
    fc.assert(
      fc.property(
        fc.string({ unit: "binary" }),
        fc.nat(),
        fc.nat(4),
        fc.string({ unit: "binary" }),
        (text, place, length, added) => {
          const raw = JSON.stringify(text).replace(
            /[^ -~]/g,
            (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
          );
          const start = place % (text.length + 1);
          const edits = [{ start, end: Math.min(text.length, start + length), text: added }];
          expect(JSON.parse(applyEdits(raw, liftIntoString(raw, edits)))).toBe(applyEdits(text, edits));
        },
      ),
      SEEDED,
    );
  });

  it("stays valid whichever items are taken out", () => {
    fc.assert(
      fc.property(fc.array(fc.boolean(), { maxLength: 6 }), (keep) => {
        const root = parseJson(JSON.stringify(keep, null, 1));
        const edits = removeChildren(root, new Set(root.children.filter((_, index) => !keep[index])));
        expect(JSON.parse(applyEdits(root.source, edits))).toEqual(keep.filter(Boolean));
      }),
      SEEDED,
    );
  });
});
