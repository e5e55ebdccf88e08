import { expect, test } from "vitest";
import { newKey, seal, sealInPieces, unseal, unsealPieces } from "../../../shared/base/crypto.ts";

const [KEY, TEXT] = [newKey(), "\ufeffa🎈中".repeat(40)];

test("a value opens however it was cut, while sealing or afterwards", () => {
  const whole = seal(KEY, "label", TEXT);
  for (let size = 17; size < 60; size++) {
    const pieces = [...sealInPieces(KEY, "label", TEXT, size)];
    expect(unseal(KEY, "label", Buffer.concat(pieces))).toBe(TEXT);
    expect(unsealPieces(KEY, "label", pieces)).toBe(TEXT);
    const cut = Array.from({ length: Math.ceil(whole.length / size) }, (_, at) =>
      whole.subarray(at * size, (at + 1) * size),
    );
    expect(unsealPieces(KEY, "label", cut)).toBe(TEXT);
  }
});

test("a value with a piece changed does not open", () => {
  const pieces = [...sealInPieces(KEY, "label", TEXT, 20)];
  pieces[2][0] ^= 1;
  expect(() => unsealPieces(KEY, "label", pieces)).toThrow();
});
