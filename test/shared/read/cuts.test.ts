import { expect, test } from "vitest";
import { TEXT } from "../../../shared/reply/use.ts";
import { policyOf, replyOf, rewriteRequest } from "../support.ts";

const policy = policyOf();
const KEY = ["ghp", "x7Kq2Vm9Lp4Rt8Wz1Bn6Hd3Fs5GYJCYyHppx"].join("_");

function sent(texts: string[]) {
  const content = texts.map((text) => ({ type: "text", text }));
  const request = rewriteRequest(policy, JSON.stringify({ messages: [{ role: "user", content }] }));
  const parts: string[] = JSON.parse(request.sent).messages[0].content.map(({ text }) => text);
  return { ...request, parts, shown: parts.map((text) => text.replace(/\[[A-Z_]+_\w{8}\]/g, "_")) };
}

test.each(["odile.varga7@fernhollow.example", "4539 2178 0346 5527", "+1 415 555 0132", KEY])(
  "a value is hidden wherever two parts cut it: %#",
  (value) => {
    for (let at = 1; at < value.length; at++) {
      const { shown } = sent([`Please use ${value.slice(0, at)}`, `${value.slice(at)} today`]);
      // A few letters beside a value that is whole without them may be a word of the sentence.
      expect(shown.join("").replace(/^Please use | today$/g, ""), `at ${at}`).toMatch(
        /^[a-z]{0,5}\W*_[\W_]*[a-z]{0,5}$/i,
      );
    }
  },
);

test("one that runs over three parts comes back whole", () => {
  const { parts, shown, values } = sent(["Mail odile@", "fernhollow", ".example now"]);
  expect(shown.join("")).not.toMatch(/odile|fern|example/);
  expect(replyOf(policy, { values }).filter(parts.join(""), TEXT)).toBe("Mail odile@fernhollow.example now");
});

test.each([
  [
    ["SSN: ", "536417720"],
    ["SSN: ", "_"],
  ],
  [
    ["My password is", "Tulip2291x"],
    ["My password is", "_"],
  ],
  [
    ["Contact", "odile@fernhollow.example"],
    ["Contact", "_"],
  ],
  [
    ["Mail odile@fernhollow.example", "Thanks"],
    ["Mail _", "Thanks"],
  ],
  [
    ["Order number", "536417720"],
    ["Order number", "536417720"],
  ],
  [
    ["Translate this.", "Good morning"],
    ["Translate this.", "Good morning"],
  ],
])("%j is sent as %j", (texts, expected) => {
  expect(sent(texts).shown).toEqual(expected);
});
