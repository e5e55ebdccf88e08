import { expect, it } from "vitest";
import { prepareEntries } from "../../../shared/detect/built-in.ts";
import { pack, unpack } from "../../../shared/patterns/packed.ts";

it("unpacks the built-in patterns and their keys as they were prepared", () => {
  const prepared = prepareEntries();
  const written = (value: unknown) => JSON.stringify(value, (_, each) => (each === Infinity ? "endless" : each));
  expect(written(unpack(pack(prepared))) === written(prepared)).toBe(true);
});
