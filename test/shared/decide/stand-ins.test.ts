import { describe, expect, it } from "vitest";
import { ReplyValues } from "../../../shared/reply/values.ts";
import { replyOf } from "../support.ts";
import { customer } from "./customers.ts";
import { EDIT, MEMORY, MODEL, sessionOf, sketch } from "./support.ts";

const TYPES = "person email phone address birth_date card national_id ip secret health".split(" ");
const SUBSTITUTE = { actions: Object.fromEntries(TYPES.map((type) => [type, "substitute"])) };

describe("a stand-in", () => {
  it.each([
    ["full_name", "Odile Varga", /^[A-Z][a-z]+ [A-Z][a-z]+$/],
    ["full_name", "ODILE VARGA", /^[A-Z]+ [A-Z]+$/],
    ["full_name", "Иван Петров", /^[А-Я][а-я]+ [А-Я][а-я]+$/],
    ["full_name", "王小明", /^\p{Script=Han}{3}$/u],
    ["email", "petra@ashgrove.example", /^user\d+@example\.(com|org|net)$/],
    ["phone", "(415) 867-5309", /^\(\d{3}\) 555-01\d\d$/],
    ["phone", "+44 7911 123456", /^\+1 \d{3} 555 01\d\d$/],
    ["address", "41 Alder Road, Fairview, OR 97024", /^\d+ \w+ \w+, \w+, \w+ 69[5-9]\d\d$/],
    ["address", "12 Alder Road, Leeds LS6 2QT", /^\d+ \w+ \w+, \w+ [A-Z]{2}\d \d[CKMV]{2}$/],
    ["date_of_birth", "March 14, 1985", /^[A-Z][a-z]+ \d\d, 19\d\d$/],
    ["card", "4539 2178 0346 5527", /^000\d( \d{4}){3}$/],
    ["ssn", "536-90-4399", /^000-\d\d-\d{4}$/],
    ["client_ip", "81.2.69.160", /^(192\.0\.2|198\.51\.100|203\.0\.113)\.\d+$/],
    ["password", "Vq72mkRtx", /^\[SECRET_\w{8}\]$/],
    ["diagnosis", "asthma", /^\[HEALTH_\w{8}\]$/],
  ])("for the %s %s has its shape, reaches nobody, and is restored", async (field, value, shape) => {
    const session = sessionOf(SUBSTITUTE);
    const sent = (await session.send({ [field]: value }))[field];
    expect(sent).toMatch(shape);
    expect(sent).not.toBe(value);
    expect(session.restore(`(${sent})`, EDIT)).toBe(`(${value})`);
  });

  it("for an email has the name of its owner's", async () => {
    const session = sessionOf(SUBSTITUTE);
    const person = { email: "odile.varga@ashgrove.example", full_name: "Odile Varga" };
    const sent = await session.send(person);
    expect(sent.email.split("@")[0]).toBe(sent.full_name.toLowerCase().replace(" ", "."));
    expect(JSON.parse(session.restore(JSON.stringify(sent)))).toEqual(person);
  });

  it.each(["ovarga", "odilevarga", "vargao7"])("for the mailbox %s has its owner's surname", async (mailbox) => {
    const sent = await sessionOf(SUBSTITUTE).send({ email: `${mailbox}@ashgrove.example`, full_name: "Odile Varga" });
    expect(sent.email).toContain(sent.full_name.split(" ")[1].toLowerCase());
  });

  it("is not given to a tool in pieces", async () => {
    const session = sessionOf(SUBSTITUTE);
    const sent = await session.send({ address: "41 Alder Road, Fairview, OR 97024", date_of_birth: "1985-03-14" });
    const [house, year] = [Number.parseInt(sent.address, 10), sent.date_of_birth.slice(0, 4)];
    const call = (input: object) => session.restore(JSON.stringify(input), { ...EDIT, json: true });
    expect(() => call({ houseNumber: house })).toThrow('the field "houseNumber" a piece of a stand-in');
    expect(() => call({ born_in: year })).toThrow("a piece of a stand-in");
    expect(JSON.parse(call({ unit_price: house, house_number: 7 }))).toEqual({ unit_price: house, house_number: 7 });
  });

  it("is restored after a model has changed its case or format", async () => {
    const session = sessionOf(SUBSTITUTE);
    const sent = await session.send({ full_name: "Odile Varga", phone: "(415) 867-5309" });
    const [first, last] = sent.full_name.split(" ");
    const reply = `${last.toUpperCase()}, ${first}'s, +1${sent.phone.replace(/\D/g, "")}, ${first}ville`;
    expect(session.restore(reply)).toBe(`Varga, Odile's, +14158675309, ${first}ville`);
  });

  it("that a model has reformatted or cut gives the real value, a date in that format", async () => {
    const session = sessionOf(SUBSTITUTE);
    const sent = await session.send({ dob: "June 23, 1979", address: "41 Alder Road, Fairview, OR 97024" });
    const iso = new Date(`${sent.dob} UTC`).toISOString().slice(0, 10);
    const [street, zip] = [sent.address.split(",")[0].replace(/^\d+ /, ""), Number(sent.address.slice(-5))];
    expect(session.restore(`${iso}; ${sent.dob}; ${street}; ${zip}`)).toBe(
      "1979-06-23; June 23, 1979; 41 Alder Road; 97024",
    );
  });

  it("is never a word that the session's text has held, and hides that word if it comes later", async () => {
    const person = { full_name: "Odile Varga" };
    const taken = (await sessionOf(SUBSTITUTE).send(person)).full_name.split(" ")[1];
    const before = sessionOf(SUBSTITUTE);
    await before.send(`the ${taken.toLowerCase()} effect`);
    expect((await before.send(person)).full_name).not.toContain(taken);

    const after = sessionOf(SUBSTITUTE);
    await after.send(person);
    const text = `the ${taken.toLowerCase()} effect`;
    expect(after.restore(await after.send(text))).toBe(text);
  });

  it("is each value's own, among hundreds", async () => {
    const session = sessionOf(SUBSTITUTE);
    const table = Array.from({ length: 300 }, (_, number) => customer(number));
    const sent = JSON.stringify(await session.send(table));
    expect(sent).not.toMatch(/\[[A-Z]/);
    expect(JSON.parse(session.restore(sent))).toEqual(table);
  });

  it("becomes a placeholder where its value may not come back", async () => {
    const session = sessionOf({ ...SUBSTITUTE, types: { card: { restore: "never" } } });
    const { card } = await session.send({ card: "4539 2178 0346 5527" });
    expect(sketch(session.restore(`Paid with ${card}.`))).toBe("Paid with CARD1.");

    const { email } = await session.send({ email: "petra@ashgrove.example" });
    const values = new ReplyValues((await session.decide("Hello", "user", MODEL, "other")).replyValues);
    expect(sketch(replyOf(session.policy, { values }).filter(email, { kind: "text" }))).toBe("EMAIL1");
  });

  it("is not written to memory", async () => {
    expect(sketch(await sessionOf(SUBSTITUTE).send("petra@ashgrove.example", "user", MEMORY))).toBe("EMAIL1");
  });
});

describe("a text that is embedded", () => {
  it("has the same stand-ins in every session, for a full name, in small letters and for a surname", async () => {
    const embed = async (scope: string, value: object) => {
      const session = sessionOf({}, scope);
      await session.send({ full_name: "Odile Varga" });
      return Object.values<string>(await session.send(value, "document"))[0];
    };
    const full = await embed("a", { full_name: "Odile Varga" });
    expect(full).toMatch(/^[A-Z][a-z]+ [A-Z][a-z]+$/);
    expect(await embed("b", { full_name: "odile varga" })).toBe(full.toLowerCase());
    expect(await embed("c", { last_name: "Varga" })).toBe(full.split(" ")[1]);
  });

  it("has placeholders if its upstream asks for them", async () => {
    const upstream = { ...MODEL, actions: [{ email: "pseudonymize" as const }] };
    expect(sketch(await sessionOf().send("petra@ashgrove.example", "document", upstream))).toBe("EMAIL1");
  });
});
