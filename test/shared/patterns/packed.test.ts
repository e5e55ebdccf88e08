import { expect, it } from "vitest";
import { ENTRIES, parseEntry } from "../../../shared/detect/built-in.ts";
import { Packer, Unpacker } from "../../../shared/patterns/built/packed.ts";

it("unpacks the built-in patterns as they were parsed", () => {
  const patterns = ENTRIES.map((_, index) => parseEntry(index));
  const packer = new Packer();
  const roots = patterns.map((pattern) => packer.pattern(pattern));
  const unpacker = new Unpacker(Int32Array.from(packer.numbers));
  const written = (value: unknown) => JSON.stringify(value, (_, each) => (each === Infinity ? "endless" : each));
  expect(written(roots.map((root) => unpacker.pattern(root))) === written(patterns)).toBe(true);
});
