import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { KnownValues } from "../../../shared/detect/known/known-values.ts";
import { Trie } from "../../../shared/detect/known/trie.ts";
import type { Detector } from "../../../shared/detect/types.ts";
import { findInSegments } from "../../../shared/read/segments.ts";
import { SEEDED } from "../support.ts";

function found(value: string, type: string, text: string): string[] {
  const known = new KnownValues();
  known.add(value, type, "test");
  return known.find(text).map(({ start, end }) => text.slice(start, end));
}

describe("known values", () => {
  it("are told apart in one look-up, however long the start that they share", () => {
    const trie = new Trie<number>();
    const tokenOf = (index: number) => `${"header".repeat(30)}.${index}.end`;
    for (let index = 0; index < 1000; index++) trie.add(tokenOf(index), index);
    const candidates: number[] = [];
    trie.collect(tokenOf(417), 0, candidates);
    expect(candidates).toEqual([417]);
  });

  it("refuse a text that would be compared over and over", () => {
    expect(() => found(`${"a1".repeat(20_000)}x`, "secret", "a1".repeat(100_000))).toThrow(/too often/);
  });

  it("are found in a URL inside a URL", () => {
    expect(found("a&b;7Kq2x", "secret", "/r?u=%2Fa%3Fp%3Da%2526b%253B7Kq2x")).toEqual(["a%2526b%253B7Kq2x"]);
    expect(found("Jörg Müller", "person", "?n=J%25C3%25B6rg%2520M%25C3%25BCller")).toHaveLength(1);
  });

  it.each(["%c0%af", "%e0%80%80", "%ed%a0%80"])("are found beside %s, which is no UTF-8", (bytes) => {
    expect(found("ana@acme.io", "email", `GET /an${bytes}a ${bytes} ana@acme.io`)).toEqual(["ana@acme.io"]);
  });

  it("include a password without a letter or digit", () => {
    expect(found("!@#%^&*(", "secret", "try !@#%^&*( now")).toEqual(["!@#%^&*("]);
  });

  it("are found as they stand, whatever their type and punctuation", () => {
    const type = fc.constantFrom(..."person address phone device_id birth_date email secret field order_id".split(" "));
    const middle = fc.string({ unit: fc.constantFrom(..."aB37 ,.:|&'\"\\$\né王%2-"), maxLength: 20 });
    fc.assert(
      fc.property(type, middle, (type, middle) => {
        const value = `Qz4x${middle}w7Kp`;
        expect(found(value, type, `so (${value}) it is`)).toEqual([value]);
      }),
      SEEDED,
    );
  });

  it("hold a name with an s after it, but not another word", () => {
    expect(found("Greta Lindqvist", "person", "Gretas Buch, the Lindqvists.")).toEqual(["Greta", "Lindqvist"]);
    expect(found("Greta Doe", "person", "Does allGretas or Gretasburg?")).toEqual([]);
  });
});

describe("a number with no cue", () => {
  const detector = { scan: () => [{ start: 0, end: 3, type: "card", rule: "card", confidence: 1 }] };
  const isPersonal = (field: string) =>
    findInSegments([{ text: "123", place: { field }, form: "number" }], detector as unknown as Detector)[0].length > 0;

  it("is an id, a count or a time only if a whole word of its field says so", () => {
    expect(["id", "orderId", "userID", "created_at", "retry-count"].filter(isPersonal)).toEqual([]);
    expect(["payments", "recipients", "prepaid", "pans"].filter((field) => !isPersonal(field))).toEqual([]);
  });
});
