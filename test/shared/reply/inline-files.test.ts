import fc from "fast-check";
import { expect, it } from "vitest";
import { Channel } from "../../../shared/reply/channel.ts";
import { TEXT } from "../../../shared/reply/use.ts";
import { cuts, cutUp, policyOf, replyOf, SEEDED } from "../support.ts";

const policy = policyOf({});
const KEY = `AKIA${"QW7ZRT2XKM4PLV6N"}`;
const REDACTED = replyOf(policy).filter(KEY, TEXT);
const urlOf = (base64: string) => `data:image/png;base64,${base64}`;
const BYTES = Buffer.from(Array.from({ length: 240 }, (_, at) => at * 7)).toString("base64");

it("leaves an image in a text as it is however the text is cut, and redacts around it", () => {
  const image = `![a, b](${urlOf(`iVBORw0KGgoAAAAN${BYTES}/${KEY}/AA==`)})`;
  const around = (key: string) => `${key} ${image} ${key}, ${image}${key}`;
  expect(REDACTED).toMatch(/_REDACTED/);
  expect(replyOf(policy).filter(around(KEY), TEXT)).toBe(around(REDACTED));
  fc.assert(
    fc.property(cuts, (sizes) => {
      const channel = new Channel(replyOf(policy).context, TEXT);
      const pieces = cutUp(around(KEY), sizes).map((piece) => channel.push(piece));
      expect(pieces.join("") + channel.push("", true)).toBe(around(REDACTED));
    }),
    { ...SEEDED, numRuns: 20 },
  );
});

it.each([KEY, `${Buffer.from("plain words ".repeat(20)).toString("base64")}/${KEY}`])(
  "redacts a key that only poses as a file: %#",
  (base64) => {
    expect(replyOf(policy).filter(urlOf(base64), TEXT)).not.toContain(KEY);
  },
);
