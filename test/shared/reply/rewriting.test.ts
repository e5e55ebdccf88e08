import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Channel } from "../../../shared/reply/channel.ts";
import { jsonArguments, TEXT, type Use } from "../../../shared/reply/use.ts";
import { fakeKey, placeholdersIn } from "../../support/fakes.ts";
import { cuts, cutUp, policyOf, replyOf, rewriteRequest, rewriteTexts, SEEDED, textOf } from "../support.ts";

const policy = policyOf({ localTools: { edit: { restoreSecrets: true } } });
const KEY = fakeKey();
const PERSONAL = [
  "petra@ashgrove.example",
  "+1 415 555 0132",
  "4539 2178 0346 5527",
  "My name is Odile Varga",
  "Odile",
  "我叫王小明，",
  "odile_varga_77",
];

describe("a request", () => {
  it("comes back exactly when its placeholders are restored", () => {
    fc.assert(
      fc.property(textOf(...PERSONAL, KEY), (text) => {
        const { texts, values } = rewriteTexts(policy, `Note: ${text}`);
        expect(texts[0]).not.toContain(KEY);
        expect(replyOf(policy, { values }).filter(texts[0], { kind: "arguments", tool: "edit" })).toBe(`Note: ${text}`);
      }),
      SEEDED,
    );
  });

  it.each([
    ["the default policy", policy],
    [
      "a budget that runs out",
      policyOf({ actions: { email: "allow", phone: "allow", person: "allow" }, budget: { session: 17 } }),
    ],
  ])("starts the same way however long the conversation grows, under %s", (_, chosen) => {
    fc.assert(
      fc.property(fc.array(textOf(...PERSONAL), { minLength: 2, maxLength: 6 }), (texts) => {
        expect(rewriteTexts(chosen, ...texts).texts.slice(0, -1)).toEqual(
          rewriteTexts(chosen, ...texts.slice(0, -1)).texts,
        );
      }),
      { ...SEEDED, numRuns: 150 },
    );
  });

  it("keeps JSON valid at every depth of strings within strings", () => {
    fc.assert(
      fc.property(textOf(...PERSONAL), (text) => {
        const inner = JSON.stringify({ note: `to petra@ashgrove.example ${text}`, phone: 13800138000 });
        const { texts } = rewriteTexts(policy, JSON.stringify({ result: inner }));
        expect(texts[0]).toMatch(/"to \[EMAIL_\w{8}\].*"\[PHONE_\w{8}\]\\"}"}$/s);
        expect(Object.keys(JSON.parse(JSON.parse(texts[0]).result))).toEqual(["note", "phone"]);
      }),
      SEEDED,
    );
  });

  it("changes nothing but the value", () => {
    const body = `{ "seed":12345678901234567890, "2":1.50,"1":"caf\\u00e9 \\/",\n"messages":[{"role":"user","content":"\\u00e9 petra@ashgrove.example\\n"}]}`;
    const { sent } = rewriteRequest(policy, body);
    expect(sent).toBe(body.replace("petra@ashgrove.example", placeholdersIn(sent)[0]));
  });

  it("covers overlapping findings without breaking a placeholder", () => {
    const text = "Pay NL91 ABNA 0417 1643 00, then open postgres://ana:tide-4471@db.corvid.example/app.";
    const { texts, values, mentions } = rewriteTexts(policy, text);
    expect(texts[0]).toMatch(
      /^Pay \[IBAN_\w{8}\], then open postgres:\/\/ana:\[SECRET_\w{8}\]@db\.corvid\.example\/app\.$/,
    );
    expect(replyOf(policy, { values, mentions }).filter(texts[0], { kind: "arguments", tool: "edit" })).toBe(text);
  });

  it.each([
    'const password = form.get("pw"); interface Opts { apiKey: string }',
    "TOKEN=${VAULT_TOKEN}",
    "Who was Marie Curie? What causes diabetes?",
    '{"run_id":13800138000,"created_at":1735776000000,"version":"4.86.0"}',
  ])("leaves alone %s", (text) => {
    expect(rewriteTexts(policy, text).texts).toEqual([text]);
  });

  it("hides only the address among ordinary capitalised words", () => {
    const [text] = rewriteTexts(
      policy,
      "Bitte die Offene Rechnung an lotte@birkenhof.example senden. Then click Save Draft.",
    ).texts;
    expect(text).toMatch(/^Bitte die Offene Rechnung an \[EMAIL_\w{8}\] senden\. Then click Save Draft\.$/);
  });

  it("hides a known person's first name and handles, but not a word that a name happens to be", () => {
    const { texts } = rewriteTexts(
      policy,
      '{"full_name":"Mia Li"} ',
      '{"full_name":"Will Quennell"}',
      "ask mia, or mia_li_3668; Quennell will know",
    );
    expect(texts[2]).toMatch(/^ask \[FIRST_NAME_\w{11}\], or \[USERNAME_\w{8}\]; \[SURNAME_\w{8}\] will know$/);
  });

  it("hides a name with a nickname, and the passwords in a table's column", () => {
    const { texts } = rewriteTexts(
      policy,
      JSON.stringify({ full_name: 'Bram "Oak" Okonkwo' }),
      "host,password\ndb1,tide-4471\n",
    );
    expect(texts.join()).not.toMatch(/Oak|tide-4471/);
  });

  it("does not take a default password for the product that it is named after", () => {
    const { texts } = rewriteTexts(policy, "POSTGRES_PASSWORD=postgres", "image: postgres:16");
    expect(texts[1]).toBe("image: postgres:16");
  });
});

describe("a reply", () => {
  const ADDRESS = '12 Mill Lane, "The Oaks"\nFlat 3';
  const { texts, values } = rewriteTexts(
    policy,
    "petra@ashgrove.example",
    JSON.stringify({ street_address: ADDRESS }),
    "password = Tr0ub4dor&3x",
  );
  const [email, street, house, flat, secret] = placeholdersIn(texts.join());
  const address = `${street}, "${house}"\n${flat}`;
  const PARTS = [
    email,
    address,
    secret,
    email.toLowerCase(),
    email.replace(/[[\]_]/g, "\\$&"),
    email.slice(1, -1),
    email.slice(0, 9),
    KEY,
    KEY.slice(0, 9),
    "Tr0ub4dor&3x",
    "password = ",
    "[EMAIL]",
  ];

  const inPieces = (chosen: typeof policy, pieces: string[], use: Use): string => {
    const channel = new Channel(replyOf(chosen, { values }).context, use);
    return pieces.map((piece) => channel.push(piece)).join("") + channel.push("", true);
  };

  it.each([
    ["replacing", policy],
    ["dropping sentences", policyOf({ replies: { types: { secret: "truncate" } } })],
    ["ending the reply", policyOf({ replies: { types: { secret: "truncate" }, truncate: "reply" } })],
    ["redacting personal data", policyOf({ replies: { types: { email: "replace", person: "replace" } } })],
  ])("is the same however it is cut, when %s", (_, chosen) => {
    fc.assert(
      fc.property(
        fc.constantFrom("", "", '{"a":"', ' [ {"'),
        textOf(...PARTS, "kofi@millrace.example"),
        cuts,
        (opening, rest, sizes) => {
          const whole = replyOf(chosen, { values }).filter(opening + rest, TEXT);
          expect(inPieces(chosen, cutUp(opening + rest, sizes), TEXT)).toBe(whole);
          expect(whole).not.toContain("Tr0ub4dor");
        },
      ),
      { ...SEEDED, numRuns: 600 },
    );
  });

  function orRefused(rewrite: () => string): string | undefined {
    try {
      return rewrite();
    } catch (error: any) {
      if (error.code !== "unusable_reply") throw error;
      return undefined;
    }
  }

  it("keeps arguments and structured output valid JSON, however they are cut and escaped", () => {
    fc.assert(
      fc.property(
        textOf(...PARTS),
        textOf(...PARTS),
        cuts,
        fc.boolean(),
        fc.boolean(),
        (first, second, sizes, ascii, asText) => {
          const plain = JSON.stringify({ to: address, first, list: [second, 7] });
          const source = ascii
            ? plain.replace(/[^ -~]|_/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
            : plain;
          const use = asText ? TEXT : jsonArguments("send");
          const rewritten = orRefused(() => inPieces(policy, cutUp(source, sizes), use));
          expect(rewritten).toBe(orRefused(() => replyOf(policy, { values }).filter(source, use)));
          if (rewritten === undefined) return void expect(asText).toBe(false);
          expect(JSON.parse(rewritten)).toMatchObject({ to: ADDRESS, list: [expect.any(String), 7] });
        },
      ),
      { ...SEEDED, numRuns: 600 },
    );
  });

  it("quotes a placeholder that the model left bare in JSON", () => {
    expect(replyOf(policy, { values }).filter(`{"to":${email}}`, jsonArguments("send"))).toBe(
      '{"to":"petra@ashgrove.example"}',
    );
  });

  it("releases prose at once", () => {
    const channel = new Channel(replyOf(policy, { values }).context, TEXT);
    expect(channel.push("The harbour opens at nine. ")).toBe("The harbour opens at nine. ");
  });

  it("moves offsets with the text", () => {
    const channel = new Channel(replyOf(policy, { values }).context, { kind: "text", offsets: "codePoints" });
    const text = [...channel.push(`🎈 ${email} see here`, true)];
    const start = [...`🎈 ${email} see `].length;
    expect(text.slice(channel.shift(start, "start"), channel.shift(start + 4, "end")).join("")).toBe("here");
  });
});
