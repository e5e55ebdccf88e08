import { expect, test } from "vitest";
import { RestoredLines } from "../../../shared/reply/restored-lines.ts";
import { policyOf } from "../support.ts";

const { detector } = policyOf({});

/** Follows a reply in which `value` is restored in the place of `<>`. */
function follow(reply: string, value: string) {
  const seen = { scans: 0, missed: [] as number[] };
  const scan = (text, place) => {
    seen.scans++;
    return detector.scan(text, place);
  };
  const lines = new RestoredLines({ ...detector, scan }, ({ spans }) => seen.missed.push(spans.length));
  const start = reply.indexOf("<>");
  const edits = [{ start, end: start + 2, text: value, restored: { type: "email", rule: "email", value } as any }];
  lines.expect({ offset: 0, text: reply, edits });
  lines.push({ offset: 0, text: reply, edits }, false);
  lines.end();
  return seen;
}

test.each(["Sent to <>.", "<>", "- <>, and then", "> # <> is hers", "ssh <> -p 22", "password: <>"])(
  "an email address in %j is not scanned for, since its rule finds it again",
  (reply) => {
    const value = "odile.varga+vip@fern.example";
    expect(follow(reply, value)).toEqual({ scans: 0, missed: [0] });
    const start = reply.indexOf("<>");
    const findings = detector.scan(reply.replace("<>", value));
    expect(findings.some((found) => found.start <= start && found.end >= start + value.length)).toBe(true);
  },
);

test("one that runs into other text is checked, and is reported if it would be missed", () => {
  expect(follow("Saved as <>2", "odile@fern.example")).toEqual({ scans: 1, missed: [1] });
});
