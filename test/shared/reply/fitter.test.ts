import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Channel } from "../../../shared/reply/channel.ts";
import { jsonArguments, TEXT, type Use } from "../../../shared/reply/use.ts";
import { placeholdersIn } from "../../support/fakes.ts";
import { fields } from "../../support/schemas.ts";
import { cuts, cutUp, policyOf, replyOf, rewriteTexts, SEEDED, textOf } from "../support.ts";

const policy = policyOf();
const PHONE = "+1 (415) 555-0132";
const { texts, values } = rewriteTexts(policy, `Call ${PHONE}`);
const [phone] = placeholdersIn(texts[0]);

const schema = JSON.stringify(
  fields({
    e164: { type: "array", items: { type: "string", pattern: "^\\+\\d+$" } },
    number: { type: "integer" },
    short: { type: "string", maxLength: 3000 },
    pattern: { type: "string", description: "The regular expression to search for" },
  }),
);
const asked = { toolSchemas: new Map([["act", schema]]), outputSchema: schema };
const channelFor = (use: Use) => new Channel(replyOf(policy, { values, asked }).context, use);
const whole = (source: string, use = jsonArguments("act")) => channelFor(use).push(source, true);

describe("JSON that has a schema", () => {
  it("changes only restored values, however it is cut and escaped", () => {
    const property = fc.property(textOf("e164"), textOf("x"), cuts, fc.boolean(), (key, text, sizes, asText) => {
      const of = (e164: string, number: unknown, plain: string) => ({
        [`_${key}`]: [{ e164: [plain] }, text],
        e164: [text, e164],
        short: `${text} ${plain}`,
        number,
      });
      const source = JSON.stringify(of(phone, phone, phone), null, 1).replaceAll("_", "\\u005f");
      const channel = channelFor(asText ? TEXT : jsonArguments("act"));
      const pieces = cutUp(source, sizes).map((piece) => channel.push(piece));
      expect(JSON.parse(pieces.join("") + channel.push("", true))).toEqual(of("+14155550132", 14155550132, PHONE));
    });
    fc.assert(property, SEEDED);
  });

  it.each([
    ["(415) 555-0132", "+", "+14155550132"],
    ["(415) 555-0132", "+1", "+14155550132"],
    ["+44 20 7946 0958", "+1", "+442079460958"],
    ["020 7946 0958", "+44 ", "+442079460958"],
  ])("makes one number of %s and the %s that the model put before it", (number, prefix, wanted) => {
    const { texts, values } = rewriteTexts(policy, `Phone: ${number}`);
    const source = JSON.stringify({ e164: [prefix + placeholdersIn(texts[0])[0]] });
    expect(JSON.parse(replyOf(policy, { values, asked }).filter(source, TEXT)).e164).toEqual([wanted]);
  });

  it("takes a placeholder that the model left bare for a number", () => {
    expect(whole(`{"number": ${phone}}`)).toBe('{"number": 14155550132}');
  });

  it("streams a long text, and still checks its length", () => {
    const channel = channelFor(TEXT);
    expect(channel.push(`{"short":"${phone} ${"and so on. ".repeat(200)}`)).toContain(PHONE);
    expect(() => channel.push(`${"and so on. ".repeat(200)}"}`, true)).toThrow(/field "short"/);
  });

  it("does not deliver an answer whose schema a placeholder breaks", () => {
    expect(() => whole('{"number":"[PHONE_q7w8e9r0]"}', TEXT)).toThrow(/field "number"/);
  });

  const escaped = phone.replace(/[[\]]/g, "\\$&");
  it.each([
    ["pattern", phone],
    ["pattern", escaped],
    ["command", escaped],
  ])("escapes a value in a regular expression, in %s as %s", (field, written) => {
    const pattern = JSON.parse(whole(JSON.stringify({ [field]: `^tel ${written}$` })))[field];
    expect(`tel ${PHONE}`).toMatch(new RegExp(pattern));
  });
});
