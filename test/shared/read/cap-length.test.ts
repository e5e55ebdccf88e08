import fc from "fast-check";
import { expect, test } from "vitest";
import { createDetector } from "../../../shared/detect/detector.ts";
import { textDocument } from "../../../shared/read/document.ts";

const detector = createDetector();
const [SHORT, PLACEHOLDER, KEPT] = ["¤", "[PERSON_a1bcdefg]", "<a value that is allowed>"];
const piece = fc.constantFrom(SHORT, KEPT, "plain words ", '"', "\n", "🎈", "\\", "\u0001");
const text = fc.array(piece, { maxLength: 25 }).map((pieces) => `.${pieces.join("")}`);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    text,
    fc.constantFrom(null, 12345678, true),
    fc.array(tie("value"), { maxLength: 8 }),
    fc.dictionary(fc.constantFrom("a", "rows", "a rather long key"), tie("value")),
  ),
}));

/** Rewrites as the decision does: one value grows, and the other stays as it is. */
function capped(source: string, maxLength: number): string {
  const document = textDocument(source, "tool", { payload: { of: "result", maxLength } });
  const [passage] = document.passages;
  const edits = passage
    .scan(detector)
    .flatMap((segment, at) =>
      [...segment.text.matchAll(new RegExp(`${SHORT}|${KEPT}`, "g"))].map(({ 0: found, index }) => [
        at,
        index,
        index + found.length,
        found === SHORT ? PLACEHOLDER : KEPT,
      ]),
    );
  return document.write([JSON.stringify([passage.rules, edits])]);
}

test("a capped result fits, stays JSON, splits no value or character, and is whole if it fits", () => {
  const source = fc.oneof(
    text,
    value.map((result) => JSON.stringify({ result })),
  );
  const property = fc.property(source, fc.integer({ min: 64, max: 400 }), (sent, maxLength) => {
    const [result, whole] = [capped(sent, maxLength), sent.replaceAll(SHORT, PLACEHOLDER)];
    expect(result.length).toBeLessThanOrEqual(maxLength);
    if (whole.length <= maxLength) expect(result).toBe(whole);
    else expect(result).toContain("[cut]");
    if (sent.startsWith("{")) expect(JSON.parse(result)).toBeTypeOf("object");
    expect(result.isWellFormed()).toBe(true);
    expect(result.replaceAll(PLACEHOLDER, "").replaceAll(KEPT, "")).not.toMatch(/\[P|<|¤/);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
