import { expect, test } from "vitest";
import { spanOf } from "../../../../shared/features/telemetry/spans.ts";

const REQUEST_ID = "4bf92f35-77b3-4da6-a3ce-929d0e0e4736";
const spanFor = (requestId: string): any => spanOf("acme", { requestId, at: 0, findings: [] } as any, null, 1);

test("the records of a long batch are spans of one trace, with ids of the length that a collector takes", () => {
  const spans = ["", "-2", "-3", "-10"].map((suffix) => spanFor(REQUEST_ID + suffix));
  expect(spans.map(({ traceId }) => traceId)).toEqual(Array(4).fill("4bf92f3577b34da6a3ce929d0e0e4736"));
  for (const { spanId } of spans) expect(spanId).toMatch(/^[\da-f]{16}$/);
  expect(new Set(spans.map(({ spanId }) => spanId)).size).toBe(4);
});
