import fc from "fast-check";
import { describe, expect, it } from "vitest";
import * as z from "zod";
import { parseJson } from "../../../shared/base/json/parse.ts";
import { fit } from "../../../shared/reply/schema/fit.ts";
import { matches } from "../../../shared/reply/schema/pattern.ts";
import { alternativesOf } from "../../../shared/reply/schema/schema.ts";
import { faultsIn } from "../../support/schemas.ts";
import { SEEDED } from "../support.ts";

function fitted(text: string, schema: object, field?: string): string | undefined {
  const root = parseJson(JSON.stringify(schema));
  return fit(text, alternativesOf(root, root), field);
}

const string = (more: object) => ({ type: "string", ...more });
const described = (description: string) => string({ description });
const matching = (pattern: RegExp) => string({ pattern: pattern.source });

describe("a restored value", () => {
  it.each<[string, object, unknown]>([
    ["June 23, 1979", string({ format: "date" }), "1979-06-23"],
    ["23. Oktober 1979", string({ format: "date" }), "1979-10-23"],
    ["1979年6月3日", string({ format: "date" }), "1979-06-03"],
    ["06/23/1979", string({ format: "date-time" }), "1979-06-23T00:00:00Z"],
    ["3 June 1979", matching(/^\d{4}-\d{2}-\d{2}$/), "1979-06-03"],
    ["3 June 1979", matching(/^\d{2}\.\d{2}\.\d{4}$/), "03.06.1979"],
    ["3 June 1979", { ...matching(/^\d\d\/\d\d\/\d{4}$/), description: "As dd/mm/yyyy" }, "03/06/1979"],
    ["3 June 1979", described("Date of birth in the format 'YYYY-MM-DD'"), "1979-06-03"],
    ["3 June 1979", described("Birthday, such as 12/31/1990"), "06/03/1979"],
    ["1979-06-03", described("Birthday, e.g. January 5, 1990"), "June 3, 1979"],
    ["1979-06-03", { type: "integer", description: "YYYYMMDD" }, 19790603],
    ["3/6/1979", described("DD/MM/YYYY"), "3/6/1979"],
    ["03/06/1979", described("YYYY-MM-DD or MM/DD/YYYY"), "03/06/1979"],
    ["03/06/1979", described("A date in any format, like 2020-01-31"), "03/06/1979"],
    ...[
      "Search by name, email, or phone (E.164 not required)",
      "Phone, E.164 or UK format",
      "Phone number. Will be normalized to E.164",
      "Phone (required), stored as E.164",
    ].map((text): [string, object, string] => ["020 7946 0958", described(text), "020 7946 0958"]),
    ...[
      "Date of birth exactly as the customer said it. The server converts it to YYYY-MM-DD",
      "Date of birth (YYYY-MM-DD). US dates like 12/31/1990 are accepted too",
      "Query text. Dates filter: after:YYYY-MM-DD",
    ].map((text): [string, object, string] => ["03/04/1985", described(text), "03/04/1985"]),
    ["020 7946 0958", described("Preferably E.164"), "020 7946 0958"],
    ["odile@fern.example", described("An email address, or a phone in E.164"), "odile@fern.example"],
    ["Born on 3 June 1979", described("A remark, like 2020-01-31"), "Born on 3 June 1979"],
    ["(415) 555-0132", matching(/^\+[1-9]\d{1,14}$/), "+14155550132"],
    ["(415) 555-0132", matching(/^\+?[1-9]\d{1,14}$/), "+14155550132"],
    ["+44 (0)20 7946 0958", described("In E.164"), "+442079460958"],
    ["020 7946 0958", described("Phone, like +447700900123"), "+442079460958"],
    ["138 0013 8000", described("E.164"), "+8613800138000"],
    ["+1 415 555 0132", described("Phone, like (555) 010-9999"), "(415) 555-0132"],
    ["415.555.0132", described("XXX-XXX-XXXX"), "415-555-0132"],
    ["+1 415 555 0132", matching(/^\d{10}$/), "4155550132"],
    ["+1 415 555 0132", matching(/^\(\d{3}\) \d{3}-\d{4}$/), "(415) 555-0132"],
    ["536 90 4399", matching(/^\d{3}-\d{2}-\d{4}$/), "536-90-4399"],
    ["4539 2178 0346 5527", string({ maxLength: 16 }), "4539217803465527"],
    ["4539 2178 0346 5527", described("The card, digits only"), "4539217803465527"],
    ["de89 3704 0044 0532 0130 00", matching(/^[A-Z]{2}\d{2}[A-Z0-9]+$/), "DE89370400440532013000"],
    ["10.20.30.40", described("An address like 192.168.1.1"), "10.20.30.40"],
    ["$85,000", { type: "number" }, 85000],
    ["1.234,50 €", { type: ["number", "null"] }, 1234.5],
    ["92k", { anyOf: [{ type: "integer" }, { type: "null" }] }, 92000],
    ["-122.4194", { type: "number" }, -122.4194],
    ["94110", { $ref: "#/$defs/zip", $defs: { zip: { type: "integer" } } }, 94110],
    ["odile varga", { enum: ["Kofi Mensah", "Odile Varga"] }, "Odile Varga"],
    ["4539 2178 0346 5527", { enum: [7, 4539217803465527] }, 4539217803465527],
    ["Odile@Fern.example", { ...z.toJSONSchema(z.email()), $schema: undefined }, "Odile@Fern.example"],
  ])("%s fits %j", (text, schema, wanted) => {
    const value = JSON.parse(fitted(text, schema) ?? "null");
    expect([value, faultsIn(value, schema)]).toEqual([wanted, ""]);
  });

  it("is not given whole to a field that asks for a piece of it", () => {
    expect(fitted("3 June 1979", string({}), "birthYear")).toBeUndefined();
    expect(fitted("536-90-4399", described("The last four digits"))).toBeUndefined();
    expect(fitted("536-90-4399", described("The whole number or its last four digits"))).toBe('"536-90-4399"');
    expect(fitted("4399", string({}), "ssn_last4")).toBe('"4399"');
  });

  it("keeps every digit of a long number", () => {
    expect(fitted("6212 3456 7890 1234 569", { type: "integer" })).toBe("6212345678901234569");
  });

  it.each<[string, object]>([
    ["03/06/1979", string({ format: "date" })],
    ["03/06/1979", described("YYYY-MM-DD")],
    ["03/06/1979", described("An ISO 8601 date")],
    ["03/06/1979", described("Birthday, e.g. January 5, 1990")],
    ["020 7946 0958", described("E.164")],
    ["020 7946 0958", described("The recipient's phone number in E.164 format")],
    ["020 7946 0958", described("Where the code is sent, by text or by call. Must be in E.164 format.")],
    ["03/04/1985", described("Date of birth (YYYY-MM-DD)")],
    ["03/04/1985", described("It is checked against the register before any booking. YYYY-MM-DD only.")],
    ["30 February 1979", string({ format: "date" })],
    ["020 7946 0958", matching(/^\+\d+$/)],
    ["+44 20 7946 0958", matching(/^[2-9]\d{9}$/)],
    ["odile@fern.example", { type: "integer" }],
    ["1979-06-03", { type: "integer" }],
    ["10.20.3.14", { type: "number" }],
    ["AB123456", { type: "integer" }],
    ["$85,000", { type: "integer", maximum: 1000 }],
    ["Odile Varga", string({ maxLength: 10 })],
    ["Odile", string({ format: "email" })],
  ])("%s has no form for %j", (text, schema) => {
    expect(fitted(text, schema)).toBeUndefined();
  });
});

describe("a schema's pattern", () => {
  it("matches what the native engine matches", () => {
    const atoms = ["a", "b", "\\d", "[^a]", ".", "(a|b1)", "(?:ab?)", "\\p{L}"].flatMap((atom) =>
      ["", "*", "+", "?", "{2,3}"].map((count) => atom + count),
    );
    const parts = fc.constantFrom(...atoms, "^", "$", "\\b", "|", "(?=ab)", "(?!.*11)", "(?<!a)");
    const texts = fc.string({ unit: fc.constantFrom("a", "b", "1", " ", "é"), maxLength: 8 });
    const property = fc.property(fc.array(parts, { maxLength: 5 }), texts, (all, text) => {
      expect(matches(all.join(""), text)).toBe(new RegExp(all.join(""), "u").test(text));
    });
    fc.assert(property, { ...SEEDED, numRuns: 2000 });
  });

  it("cannot be made to run long", () => {
    expect(matches("^(a+)+$", `${"a".repeat(60)}!`)).toBe(false);
    expect(matches("^(?:(?:a?){9999}){9999}$", "a".repeat(200))).toBeUndefined();
  });

  it("ends on a schema that refers to itself", () => {
    expect(fitted("12", { anyOf: [{ $ref: "#" }, { $ref: "#" }], type: "integer" })).toBe("12");
  });
});
