import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { createDetector } from "../../../shared/detect/detector.ts";

const detector = createDetector();
const found = (text, place?) =>
  detector.scan(text, place).map(({ type, start, end }) => [type, text.slice(start, end)]);

const VALUES = [
  ["email", "ines.halloran@quillmoor.example"],
  ["phone", "+44 7700 900412"],
  ["phone", "(415) 555-0132"],
  ["phone", "415-555-0132"],
  ["phone", "13800138000"],
  ["card", "4539 2178 0346 5527"],
  ["card", "4539217803465527"],
  ["iban", "NL07 TEST 0417 2938 56"],
  ["national_id", "536-41-7720"],
  ["national_id", "11010519491231002X"],
  ["ip", "203.0.113.9"],
  ["ip", "192.168.1.20"],
  ["ip", "2001:db8::8a2e:7334"],
];
const CARRIERS = [
  "§",
  "it is §.",
  "(§)",
  "**§**",
  "请记下§然后回复",
  "记下：§。",
  '{"a":"§"}',
  "a,§,b",
  "<b>§</b>",
  "x=§&y=1",
  String.raw`'one\n§\ntwo'`,
  "| 1 | § |",
];

describe.each(VALUES)("%s %s", (type, value) => {
  test("is found exactly, whatever carries it", () => {
    for (const carrier of CARRIERS) expect(found(carrier.replace("§", value)), carrier).toEqual([[type, value]]);
  });

  test("is found each time in a list", () => {
    for (const separator of [", ", "\n", "、", " ", ";"]) {
      const text = [value, value].join(separator);
      expect(found(text), text).toEqual(Array(2).fill([type, value]));
    }
  });
});

test("a field's name stands in for a label", () => {
  expect(found("4155550132", { field: "callback" })).toEqual([["phone", "4155550132"]]);
  expect(found("4155550132", { field: "item_id" })).toEqual([]);
});

test("Weir's own markers are not found again", () => {
  for (const label of [
    "SSN",
    "phone",
    "card number",
    "passport",
    "IBAN",
    "IMEI",
    "身份证号",
    "微信号",
    "license plate",
  ]) {
    for (const marker of ["[NATIONAL_ID_12345678]", "[PHONE]", "[X_REDACTED]", "138****8000", "****5527"]) {
      expect(found(`${label}: ${marker}`), `${label}: ${marker}`).toEqual([]);
    }
  }
});

test("hashes, UUIDs, timestamps, prices and versions are not personal data", () => {
  const lines = Array.from({ length: 3000 }, (_, index) => {
    const hash = createHash("sha256").update(String(index)).digest("hex");
    const uuid = hash.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
    const number = Number.parseInt(hash.slice(0, 9), 16);
    const millis = 1_700_000_000_000 + number;
    const time = new Date(millis).toISOString();
    return `${hash} ${hash.slice(0, 7)} ${uuid} ${millis} ${millis}123 ${time} $${number / 100} v${index}.2.10 ${1 / number}`;
  });
  expect(found(lines.join("\n"))).toEqual([]);
});
