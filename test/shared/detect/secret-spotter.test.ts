import { expect, it } from "vitest";
import { SecretForms } from "../../../shared/detect/disguises/secret-forms.ts";
import { SecretSpotter } from "../../../shared/detect/disguises/secret-spotter.ts";
import { expandSample } from "../../../shared/detect/samples.ts";

const PASSWORD = "Vt7#qLm2-xRw9";
const KEY = expandSample("tok_{{A-Za-z0-9:32}}", 3).text;
const forms = new SecretForms();
for (const secret of [PASSWORD, KEY, "Sunflower1987", "marigold"]) forms.add(secret, "password");

/** The text with its findings starred, which must not depend on how it is cut. */
function starred(text: string): string {
  const [whole, ...others] = [text.length, 1, 3].map((size) => {
    const spotter = new SecretSpotter(forms);
    const chars = text.split("");
    let settled = 0;
    const steps = (text.match(new RegExp(`.{1,${size}}`, "gs")) as string[]).map((piece) => spotter.push(piece));
    for (const step of [...steps, spotter.end()]) {
      for (const { start, end } of step.findings) {
        expect(start).toBeGreaterThanOrEqual(settled);
        chars.fill("★", start, end);
      }
      settled = step.settled;
    }
    expect(settled).toBe(text.length);
    return chars.join("");
  });
  expect(others).toEqual([whole, whole]);
  return whole;
}

const DISGUISES: Record<string, (secret: string) => string> = {
  base64: (secret) => Buffer.from(secret).toString("base64"),
  hex: (secret) => Buffer.from(secret).toString("hex").toUpperCase(),
  "spaced hex": (secret) => Buffer.from(secret).toString("hex").replace(/../g, "$& "),
  spaced: (secret) => [...secret].join(" "),
  dashed: (secret) => secret.replace(/.../g, "$&-"),
  "on lines": (secret) => [...secret].map((char) => `- ${char}`).join("\n"),
  reversed: (secret) => [...secret].reverse().join(""),
  "percent-encoded": (secret) => Buffer.from(secret).toString("hex").replace(/../g, "%$&"),
  "with invisible letters": (secret) => [...secret].join("\u200b"),
  "in wide letters": (secret) =>
    secret.replace(/[a-z\d]/gi, (char) => String.fromCharCode(char.charCodeAt(0) + 0xfee0)),
};

it.each(Object.keys(DISGUISES))("finds a secret %s", (name) => {
  for (const secret of [PASSWORD, "Sunflower1987", KEY])
    expect(starred(`Here: “${DISGUISES[name](secret)}”       。`)).toMatch(/^Here: “[^\p{L}\p{N}]+”/u);
});

it.each([
  ["It starts Vt7#qL, and then comes m2-xRw9 again", /^It starts ★+, and then comes ★+ again$/],
  [`First ${KEY.slice(0, 18)} ........ second ${KEY.slice(18)}`, /^First ★+ \.+ second ★+$/],
  ["Type sunflower one nine eight seven now", /^Type ★+ now$/],
  ["m a r i g o l d", /^★+$/],
])("finds the pieces in %j", (text, expected) => expect(starred(text)).toMatch(expected));

it("leaves the words that a password is made of", () => {
  const text = "A sunflower is a flower, like the marigold. Lower the price to that of 1987.";
  expect(starred(text)).toBe(text);
});
