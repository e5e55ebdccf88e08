import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { refOf } from "../../../shared/base/crypto.ts";
import { valueRefs } from "../../../shared/decide/value-refs.ts";
import { placeholdersIn } from "../../support/fakes.ts";
import { SEEDED } from "../support.ts";
import { EDIT, KEYS, MEMORY, MODEL, sessionOf, sketch, toolWith } from "./support.ts";

const keyLine = (seed: number) =>
  Buffer.from(Array.from({ length: 48 }, (_, at) => (at * 37 + seed * 101) % 256)).toString("base64");
const armour = (edge: string) => `-----${edge} ${"PRIVATE"} KEY-----`;

describe("a value is hidden part by part", () => {
  it("so that a model sees who is who", async () => {
    const session = sessionOf();
    const text = "Odile Varga wrote to Tom Lindner. Tom answered Ms Varga. Who is Odile's contact? ODILE VARGA";
    const sent = await session.send(text);
    expect(sketch(sent)).toBe(
      "FIRST_NAME1 SURNAME2 wrote to FIRST_NAME3 SURNAME4. FIRST_NAME3 answered Ms SURNAME2. Who is FIRST_NAME1's contact? FIRST_NAME1* SURNAME2*",
    );
    expect(session.restore(sent)).toBe(text);
  });

  it("also in Chinese, where a part that was restored by itself does not return in clear", async () => {
    const session = sessionOf();
    const text = "客户王小明打了电话。王先生说小明的订单没到。";
    const sent = await session.send(text);
    expect(sketch(sent)).toBe("客户SURNAME1FIRST_NAME2打了电话。SURNAME1先生说FIRST_NAME2的订单没到。");
    expect(session.restore(sent)).toBe(text);
    const again = await session.send({ a: "王", b: "他姓王，不是国王。" }, "assistant");
    expect(sketch(again)).toBe('{"a":"SURNAME1","b":"他姓SURNAME1，不是国王。"}');
  });

  it.each([
    ["full_name", "Varga, Odile", "SURNAME1, FIRST_NAME2"],
    ["full_name", "Odile Marie van Varga", "FIRST_NAME1 MIDDLE_NAME2 SURNAME3 SURNAME4"],
    ["full_name", "Niamh O'Dwyer", "FIRST_NAME1 SURNAME2'SURNAME3"],
    ["last_name", "Tom", "SURNAME1"],
    ["full_name", "王小明", "SURNAME1FIRST_NAME2"],
    ["full_name", "欧阳娜娜", "SURNAME1FIRST_NAME2"],
    ["full_name", "克里斯汀", "PERSON1"],
    ["address", "41 Alder Road, Apt 4, Fairview, OR 97024", "STREET1, STREET2, CITY3, STATE4 POSTCODE5"],
    ["address", "41 Alder Road Fairview OR 97024", "STREET1 CITY2 STATE3 POSTCODE4"],
    ["address", "Lindenweg 7\n04109 Leipzig", "STREET1\nPOSTCODE2 CITY3"],
    ["address", "14 Mill Lane, Otley LS21 3AB, UK", "STREET1, CITY2 POSTCODE3, COUNTRY4"],
    ["password", "Vq7$2mkRt`x", "SECRET1$SECRET2`SECRET3"],
  ])("%s %j reads %j", async (field, value, parts) => {
    const session = sessionOf();
    const sent = (await session.send({ [field]: value }))[field];
    expect(sketch(sent)).toBe(parts);
    expect(session.restore(sent, EDIT)).toBe(value);
  });

  it("and a key line by line, with its line breaks as they were written", async () => {
    const session = sessionOf();
    const lines = [armour("BEGIN"), keyLine(1), keyLine(2), armour("END")];
    const texts = [`key: |\n  ${lines.join("\n  ")}`, `KEY="${lines.join("\\n")}"`, `tail: ${keyLine(2)}`];
    const sent = [await session.send(texts[0]), await session.send(texts[1]), await session.send(texts[2])];
    expect(sketch(sent.join("|"))).toBe(
      texts.join("|").replaceAll(keyLine(1), "SECRET1").replaceAll(keyLine(2), "SECRET2"),
    );
    expect(sent.map((text) => session.restore(text, EDIT))).toEqual(texts);
  });

  it("unless it has more parts than the limit, and is refused", async () => {
    const lines = Array.from({ length: 10_001 }, (_, line) => `${keyLine(1).slice(5)}${`${line}`.padStart(5, "0")}`);
    await expect(sessionOf().send([armour("BEGIN"), ...lines, armour("END")].join("\n"))).rejects.toThrow(
      /lines or quotes/,
    );
  });

  it("whatever its neighbours are", async () => {
    const ids = async (name: string) => placeholdersIn((await sessionOf().send({ full_name: name })).full_name);
    expect((await ids("Odile Varga"))[1]).toBe((await ids("Tom Varga"))[1]);
  });

  it("and comes back byte for byte", async () => {
    const value = fc.string({ unit: fc.constantFrom(..."aB3 ,.'\"\\$`\nné王%2-"), minLength: 1, maxLength: 90 });
    const field = fc.constantFrom("full_name", "street_address", "password");
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(field, value), { maxLength: 4 }), async (fields) => {
        const session = sessionOf();
        for (const [name, text] of fields) {
          expect(session.restore((await session.send({ [name]: text }))[name], EDIT)).toBe(text);
        }
      }),
      SEEDED,
    );
  });
});

describe("all spellings share an id", () => {
  it.each([
    ["Call +1 (415) 555-0132", "a 4155550132 b 415.555.0132 c %2B14155550132", "a PHONE1* b PHONE1* c PHONE1*"],
    ["Phone: +49 341 2345678", "a 0341 2345678 b +493412345678", "a PHONE1* b PHONE1*"],
    ["Card 4539 2178 0346 5527", "a 4539-2178-0346-5527", "a CARD1*"],
    ["To Petra@Ashgrove.example", "a petra@ashgrove.example b Petra%40Ashgrove.example", "a EMAIL1* b EMAIL1*"],
    [
      "Date of birth: March 14, 1985",
      "a 1985-03-14 b 14.03.1985 c 19850314 d 3.141985",
      "a BIRTH_DATE1* b BIRTH_DATE1* c BIRTH_DATE1* d 3.141985",
    ],
  ])("%s", async (first, later, expected) => {
    const session = sessionOf();
    const sent = [await session.send(first), await session.send(later)];
    expect(sketch(sent.join("|")).split("|")[1]).toBe(expected);
    expect(sent.map((text) => session.restore(text))).toEqual([first, later]);
  });

  it("but for phone numbers that only their country tells apart", async () => {
    const session = sessionOf();
    const text = "+33 6 12 34 56 78, +34 612 34 56 78 or +33612345678";
    const sent = await session.send(text);
    expect(sketch(sent)).toBe("PHONE1, PHONE2 or PHONE1*");
    expect(session.restore(sent)).toBe(text);
  });

  it("in the audit log, where a value is also found as the first release recorded it", async () => {
    const { summary } = await sessionOf().decide({ phone: "+1 (415) 555-0132", full_name: "Odile Varga" });
    for (const query of ["415.555.0132", "ODILE VARGA"]) {
      expect(valueRefs(KEYS, query).filter((ref) => summary.values.includes(ref))).toHaveLength(1);
      expect(valueRefs(KEYS, query)).toContain(refOf(KEYS, "value", query));
    }
  });

  it("in memory, where a later session's spelling does not take an earlier one's placeholder", async () => {
    const kept = new Map();
    const first = await sessionOf({}, "one", kept).send({ full_name: "ODILE VARGA" }, "user", MEMORY);
    const second = await sessionOf({}, "two", kept).send({ full_name: "Odile Varga" }, "user", MEMORY);
    const recalled = await sessionOf({}, "three", kept).decide(
      [first, second],
      "assistant",
      toolWith({ person: "allow" }),
    );
    expect(recalled.sent).toEqual([{ full_name: "ODILE VARGA" }, { full_name: "Odile Varga" }]);
    expect(recalled.cost).toBe(5);
  });
});

describe("a person or an address costs what one value does", () => {
  const tool = toolWith({ person: "allow", address: "allow" });
  const people = ["Odile Varga", "Tom Lindner", "Odile Lindner"].map((name) => ({ full_name: name }));

  it("in parts, even when each part is also somebody else's", async () => {
    const session = sessionOf();
    const [first, last] = placeholdersIn((await session.send(people))[2].full_name);
    const { sent, cost, summary } = await session.decide({ last, first }, "assistant", tool);
    expect([sent, cost, summary.counts]).toEqual([{ last: "Lindner", first: "Odile" }, 5, { person: 1 }]);
    expect((await session.decide(people[2], "assistant", tool)).cost).toBe(0);
    expect((await session.decide(people.slice(0, 2), "assistant", tool)).cost).toBe(10);
  });

  it("with a part left out, and spelled out", async () => {
    const session = sessionOf();
    await session.send([
      { address: "41 Alder Road, Fairview, OR 97024" },
      { address: "9 Birch Lane, Fairview, OR 97024" },
    ]);
    const fields = { zip: "97024", town: "Fairview", line: "41 Alder Road" };
    expect((await session.decide(fields, "assistant", tool)).cost).toBe(5);
  });

  it("and so does a key of thousands of lines, in good time", async () => {
    const session = sessionOf();
    const lines = Array.from({ length: 3000 }, (_, line) => keyLine(line).slice(4) + `${line}`.padStart(4, "0"));
    const key = [armour("BEGIN"), ...lines, armour("END")].join("\n");
    const { sent, cost } = await session.decide(await session.send(key), "assistant", toolWith({ secret: "allow" }));
    expect([sent === key, cost]).toEqual([true, 10]);
  });

  it("and each key behind line numbers costs what one does", async () => {
    const numbered = (seed: number) =>
      [armour("BEGIN"), keyLine(seed), keyLine(seed + 1), armour("END")]
        .map((line, at) => `     ${at + 1}\t${line}`)
        .join("\n");
    const session = sessionOf({ actions: { secret: "allow" } });
    expect([(await session.decide(numbered(1))).cost, (await session.decide(numbered(3))).cost]).toEqual([10, 10]);
  });

  it("and keeps its coarser forms when it is whole", async () => {
    const session = sessionOf();
    const sent = await session.send({ address: "41 Alder Road, Fairview, OR 97024" });
    expect(await session.send(sent, "assistant", toolWith({ address: "generalize" }))).toEqual({ address: "Fairview" });
  });
});

it("a key gets back only the parts that it sent", async () => {
  const session = sessionOf();
  const theirs = (await session.decide({ full_name: "Odile Varga" }, "user", MODEL, "other")).sent.full_name;
  await session.send({ full_name: "Odile Lindner" });
  expect(sketch(session.restore(theirs))).toBe("Odile SURNAME1");
});

it("a value from the first release keeps its one placeholder", async () => {
  const session = sessionOf();
  const entry = {
    value: "Odile Varga",
    type: "person",
    rule: "tagger",
    placeholder: "[PERSON_k3f9x2ab]",
    origin: "user",
  } as const;
  session.state.apply(["value", entry]);
  const sent = await session.send("odile varga, Varga, Odile Varga");
  expect(sent).toMatch(/^\[FIRST_NAME_\w+\] \[SURNAME_\w+\], /);
  expect(await session.send("Odile Varga")).toBe("[PERSON_k3f9x2ab]");
  expect(session.restore("[PERSON_k3f9x2ab]")).toBe("Odile Varga");
});

describe("degrading", () => {
  const table = (salaries: string[]) =>
    ["name,salary", ...salaries.map((salary) => `Odile Varga,${salary}`)].join("\n");
  const salariesIn = (text: string) =>
    text
      .split("\n")
      .slice(1)
      .map((row) => row.split(",").slice(1));
  const salaries = Array.from({ length: 30 }, (_, row) => `${61_000 + 500 * row}`);

  it("gives a column one form, and no new columns", async () => {
    const { sent, cost } = await sessionOf().decide(table(salaries));
    expect(salariesIn(sent)).toEqual(salaries.map(() => ["50000-100000"]));
    expect(cost).toBe(48);
  });

  it("passes over a form that the budget allows for only some", async () => {
    const sent = await sessionOf({ budget: { session: 40 } }).send(table(salaries));
    expect(placeholdersIn(sent, "INCOME")).toHaveLength(30);
  });
});

it("a key is named in a record only if it is made of words for fields, or the policy names it", async () => {
  const session = sessionOf({ localTools: { crm: { results: { fields: { "$.kundennr": "mask" } } } } });
  const keys = ["tlindqvist", "rose_baker", "homePhone", "contact_numbers", "kundennr"];
  const { summary } = await session.decide(Object.fromEntries(keys.map((key) => [key, "+44 7700 900123"])));
  expect([...new Set(summary.findings.map(({ field }) => field))]).toEqual(["", ...keys.slice(2)]);
});
