import { beforeAll, describe, expect, it } from "vitest";
import { placeholdersIn, randomText } from "../../support/fakes.ts";
import { type TestTenant, useGateway } from "../../support/gateway.ts";
import { faultsIn, fields } from "../../support/schemas.ts";
import type { Driver, Turn } from "./drivers/driver.ts";
import { DRIVERS, MODES } from "./drivers/drivers.ts";
import { EMAIL } from "./support.ts";

const gateway = useGateway();
const user = (text: string): Turn => ({ role: "user", text });

let tenant: TestTenant;
beforeAll(async () => {
  tenant = await gateway.tenant();
});

const CARD = 4539217803465527;
const CUSTOMER = user(`Mail ${EMAIL}, call (415) 555-0132, card 4539 2178 0346 5527. I was born on June 23, 1979.`);
const FORM = fields({
  email: { type: "string", format: "email" },
  phones: { type: "array", items: { $ref: "#/$defs/phone" } },
  payment: {
    anyOf: [
      fields({ kind: { const: "note" }, number: { type: "string" } }),
      fields({ kind: { const: "card" }, number: { type: "integer" } }),
    ],
  },
  born: { anyOf: [{ type: "string", format: "date" }, { type: "null" }] },
  printed: { type: "string", description: "The date of birth, like 31.12.1990" },
  quantity: { type: "integer", minimum: 1 },
});
const SCHEMA = { ...FORM, $defs: { phone: { type: "string", pattern: "^\\+[1-9]\\d{7,14}$" } } };
const formOf = ([email, phone, number, born, printed = born]: unknown[]) => ({
  email,
  phones: [phone],
  payment: { kind: "card", number },
  born,
  printed,
  quantity: 2,
});
const WANTED = formOf([EMAIL, "+14155550132", CARD, "1979-06-23", "23.06.1979"]);

/** A provider that lets the model write only what the schema it was sent allows. */
function enforcing(driver: Driver, place: "tool" | "output", write: (placeholders: string[]) => object): void {
  gateway.upstream.handler = driver.mock(
    (received) => {
      const input = write(placeholdersIn(driver.history(received).join()));
      const faults = faultsIn(input, driver.schemas(received)[place]);
      if (faults) return { text: faults };
      return place === "tool" ? { calls: [{ name: "act", input }] } : { text: JSON.stringify(input, null, 1) };
    },
    { cut: 1 },
  );
}

describe.each(MODES)("$name", ({ driver, stream }) => {
  it("gives a strict tool valid values, and hides them again in the history", async () => {
    enforcing(driver, "tool", formOf);
    const { text, calls } = await driver.ask(gateway, tenant, [CUSTOMER], { stream, tool: SCHEMA });
    expect([text, calls[0]?.input, faultsIn(calls[0]?.input, SCHEMA)]).toEqual(["", WANTED, ""]);

    const turns: Turn[] = [CUSTOMER, { role: "assistant", calls }, { role: "tool", text: JSON.stringify(WANTED) }];
    await driver.ask(gateway, tenant, turns, { stream, tool: SCHEMA });
    expect(gateway.upstream.last.body).not.toMatch(/odile|5550132|03465527|1979/);
  });

  it("gives structured output valid values", async () => {
    enforcing(driver, "output", formOf);
    const { text } = await driver.ask(gateway, tenant, [CUSTOMER], { stream, output: SCHEMA });
    expect(JSON.parse(text)).toEqual(WANTED);
  });

  it("matches a name and a number with their choices, and sends neither", async () => {
    const tool = fields({
      owner: { type: "string", enum: ["Odile Varga", "nobody"], maxLength: 12 },
      nickname: { const: "Tamsin" },
      card: { type: "integer", enum: [CARD, 0] },
    });
    gateway.upstream.handler = driver.mock((received) => {
      const schema = driver.schemas(received).tool;
      const { owner, nickname, card } = schema.properties;
      const input = { owner: owner.enum[0], nickname: nickname.const, card: card.enum[0] };
      const said = driver.history(received).join();
      const unmatched = placeholdersIn(JSON.stringify(input)).filter((placeholder) => !said.includes(placeholder));
      return { text: faultsIn(input, schema) + unmatched, calls: [{ name: "act", input }] };
    });
    const turns = [user(`My name is Tamsin. Bill card ${CARD} and give it to my colleague Odile Varga.`)];
    const { text, calls } = await driver.ask(gateway, tenant, turns, { stream, tool });
    expect(gateway.upstream.last.body).not.toMatch(/Odile|Varga|Tamsin|03465527/);
    expect([text, calls[0].input]).toEqual(["", { owner: "Odile Varga", nickname: "Tamsin", card: CARD }]);
  });

  it.each(["tool", "output"] as const)("says so when a value has no form that the %s's schema takes", async (place) => {
    const schema = fields({ born: { type: "string", format: "date" } });
    enforcing(driver, place, ([born]) => ({ born }));
    const asked = driver.ask(gateway, tenant, [user("Date of birth: 03/04/1985")], { stream, [place]: schema });
    await expect(asked).rejects.toThrow(/unusable_reply: .*born.* cannot be written as its schema demands/);
  });
});

describe.each(DRIVERS)("$name", (driver) => {
  const sentSchema = async (text: string, tool: object, headers = {}) => {
    gateway.upstream.handler = driver.mock(() => ({ text: "Yes." }));
    await driver.ask(gateway, tenant, [user(text)], { tool, headers });
    return driver.schemas(gateway.upstream.last).tool;
  };

  it("sends the same tools before and after a value turns up, and still enforces them", async () => {
    const before = await sentSchema("Hello.", SCHEMA);
    expect(await sentSchema(EMAIL, SCHEMA, { "x-weir-session": randomText(12) })).toEqual(before);
    expect(faultsIn(WANTED, before)).toBe("");
    for (const wrong of [{ email: "nobody" }, { born: "June" }, { quantity: 0 }])
      expect(faultsIn({ ...WANTED, ...wrong }, before)).not.toBe("");
  });

  it("hides the people among a tool's choices before any message names them", async () => {
    const tool = fields({
      assignee: { enum: ["Tamsin", "Unassigned"] },
      pick: { enum: ["Anna Kowalski", "Dark Mode"] },
    });
    const sent = JSON.stringify(await sentSchema("Hello.", tool));
    expect(sent.match(/Tamsin|Unassigned|Anna|Dark Mode/g)).toEqual(["Unassigned", "Dark Mode"]);
  });

  it("leaves a schema alone where no hidden value could be in trouble", async () => {
    const tool = fields({
      query: { type: "string", minLength: 1, maxLength: 4000 },
      unit: { type: "string", enum: ["Celsius", "Fahrenheit"] },
      maxResults: { type: "integer" },
      stars: { type: "integer", maximum: 5 },
    });
    expect(await sentSchema(EMAIL, tool)).toEqual(tool);
  });
});

describe("a provider's own rules", () => {
  const sent = async (path: string, body: object) => {
    gateway.upstream.handler = () => ({});
    await tenant.post(path, body);
    return gateway.upstream.last.json;
  };

  it("leaves a tool that Chat does not enforce as it is", async () => {
    const tools = [{ type: "function", function: { name: "act", parameters: SCHEMA } }];
    expect((await sent("/openai/v1/chat/completions", { tools, messages: [] })).tools).toEqual(tools);
  });

  it("keeps to Anthropic's limit on unions", async () => {
    const dates = fields(Object.fromEntries([..."abcdefghij"].map((key) => [key, { type: "string", format: "date" }])));
    const tools = ["a", "b"].map((name) => ({ name, strict: true, input_schema: dates }));
    const widened = (await sent("/anthropic/v1/messages", { tools, messages: [] })).tools;
    expect(JSON.stringify(widened).match(/anyOf/g)).toHaveLength(16);
    expect(widened[1].input_schema.properties.j).toEqual({ type: "string" });
    const output_config = { format: { type: "json_schema", schema: dates } };
    const both = await sent("/anthropic/v1/messages", { tools: tools.slice(1), output_config, messages: [] });
    expect(JSON.stringify(both).match(/anyOf/g)).toHaveLength(16);

    const nullable = { anyOf: [{ type: "string" }, { type: "null" }] };
    const format = { type: "json_schema", schema: fields({ a: nullable, b: nullable, c: nullable }) };
    const full = await sent("/anthropic/v1/messages", { tools, output_config: { format }, messages: [] });
    expect([JSON.stringify(full).match(/anyOf/g)?.length, full.output_config.format]).toEqual([16, format]);
    expect((await sent("/anthropic/v1/messages", { tools, messages: [] })).tools).toEqual(widened);
  });

  it("writes Gemini's own dialect", async () => {
    const zip = { type: "INTEGER" };
    const card = { type: "INTEGER", format: "enum", enum: [`${CARD}`] };
    const tools = [
      { function_declarations: [{ name: "act", parameters: { type: "OBJECT", properties: { zip, card } } }] },
    ];
    const json = await sent("/gemini/v1/models/m:generateContent", { tools, contents: [] });
    expect(json.tools[0].function_declarations[0].parameters.properties).toMatchObject({
      zip: { anyOf: [zip, { type: "STRING" }] },
      card: { type: "STRING", format: "enum", enum: placeholdersIn(JSON.stringify(json)) },
    });
  });
});
