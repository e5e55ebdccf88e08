import { expect, test } from "vitest";
import { CACHE_SHARES, cacheBytes } from "../../../shared/base/memory.ts";
import type { Detector } from "../../../shared/detect/types.ts";
import { chatOf, history, times } from "../../limits/inputs.ts";
import { policyOf, rewriteRequest } from "../support.ts";

function counting() {
  const policy = policyOf();
  const counter = { scanned: 0 };
  const detector: Detector = {
    ...policy.detector,
    scan(text, place) {
      counter.scanned += text.length;
      return policy.detector.scan(text, place);
    },
  };
  return { counter, policy: { ...policy, detector } };
}

test("a long history is scanned once, and rewritten alike from its notes", () => {
  const { counter, policy } = counting();
  const body = chatOf(history(600_000, "curly quotes", 1));
  const first = rewriteRequest(policy, body).sent;
  expect(first).not.toContain("@larkfield.example");
  counter.scanned = 0;
  expect(rewriteRequest(policy, body).sent === first).toBe(true);
  expect(counter.scanned).toBe(0);
});

test("a history that is larger than the cache keeps its start there", () => {
  const { counter, policy } = counting();
  const body = chatOf(times(20_000, (index) => ({ role: "user", content: `ok ${index}` })));
  const scanned = times(2, () => {
    counter.scanned = 0;
    rewriteRequest(policy, body);
    return counter.scanned;
  });
  expect(scanned[1]).toBeLessThan(scanned[0] * 0.8);
  expect(cacheBytes().held).toBeGreaterThan(CACHE_SHARES.passages / 2);
});

test("messages that differ in one character are told apart, wherever it stands, and each is scanned once", () => {
  const { counter, policy } = counting();
  const bodies = times(40, (at) => at).flatMap((at) =>
    [" ", "@"].map((mark) => {
      const content = `${" ".repeat(at)}desk${mark}larkfield.example`.padEnd(1000);
      return chatOf([{ role: "user", content }]);
    }),
  );
  for (const isKnown of [false, true]) {
    counter.scanned = 0;
    const hidden = bodies.map((body) => rewriteRequest(policy, body).sent.includes("[EMAIL_"));
    expect(hidden).toEqual(bodies.map((body) => body.includes("@")));
    expect(counter.scanned === 0).toBe(isKnown);
  }
});
