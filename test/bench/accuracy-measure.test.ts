import { expect, test } from "vitest";
import { rates, tally } from "../../bench/labelled.ts";

const span = (start: number, end: number, type = "person") => ({ start, end, type });
const measure = (found: ReturnType<typeof span>[]) =>
  rates(
    tally([{ text: "Ask Ana Ortiz about it today", spans: [span(4, 13)] }], () => found, ["person", "email"]).values(),
  );

test("half a name is a miss, but a right finding", () => {
  expect(measure([span(4, 7)])).toEqual({ recall: 0, precision: 1 });
});

test("findings of any type hide a name between them", () => {
  expect(measure([span(4, 7), span(8, 13, "email")])).toEqual({ recall: 1, precision: 1 });
});

test("a finding that is mostly outside the label is wrong", () => {
  expect(measure([span(0, 28)])).toEqual({ recall: 1, precision: 0 });
});
