import { regexes } from "zod";
import { hostOf } from "../urls/hosts.ts";
import { matches } from "./pattern.ts";
import { boundOf, choicesOf, type Schema, takes } from "./schema.ts";

const URI = /^[a-z][a-z\d+.-]*:[\w.~:/?#[\]@!$&'()*+,;=%-]+$/i;
const TIME = /^\d\d:\d\d:\d\d(?:\.\d+)?(?:z|[+-]\d\d:\d\d)$/i;

/** A format that is not listed says nothing, as in JSON Schema. */
const FORMATS = new Map<string | undefined, (text: string) => boolean>([
  ["date", (text) => regexes.date.test(text)],
  ["date-time", (text) => regexes.date.test(text.slice(0, 10)) && /[t ]/i.test(text[10]) && TIME.test(text.slice(11))],
  ["time", (text) => TIME.test(text)],
  ["email", (text) => regexes.html5Email.test(text) && /@.+\./.test(text)],
  ["hostname", (text) => regexes.hostname.test(text)],
  ["ipv4", (text) => regexes.ipv4.test(text)],
  ["ipv6", (text) => text.includes(":") && hostOf(`[${text}]`) !== undefined],
  ["uri", (text) => URI.test(text)],
  ["uuid", (text) => regexes.guid.test(text)],
]);

export const hasFormat = (schema: Schema): boolean => FORMATS.has(schema.get("format")?.string);

function isWithin(value: number, schema: Schema, lowest: string, highest: string): boolean {
  return value >= (boundOf(schema, lowest) ?? value) && value <= (boundOf(schema, highest) ?? value);
}

export function acceptsString(schema: Schema, text: string): boolean {
  const pattern = schema.get("pattern")?.string;
  return (
    takes(schema, "string") &&
    (choicesOf(schema)?.some(({ string }) => string === text) ?? true) &&
    isWithin([...text].length, schema, "minLength", "maxLength") &&
    (FORMATS.get(schema.get("format")?.string)?.(text) ?? true) &&
    (pattern === undefined || matches(pattern, text) !== false)
  );
}

/** `digits` is JSON source, since a card's number does not fit a double. Gemini lists even integers as strings. */
export function acceptsNumber(schema: Schema, digits: string): boolean {
  const value = Number(digits);
  const steps = value / (boundOf(schema, "multipleOf") ?? (value || 1));
  return (
    (takes(schema, "number") || (takes(schema, "integer") && Number.isInteger(value))) &&
    (choicesOf(schema)?.some(({ string, raw }) => (string ?? raw) === digits) ?? true) &&
    isWithin(value, schema, "minimum", "maximum") &&
    value > (boundOf(schema, "exclusiveMinimum") ?? Number.NEGATIVE_INFINITY) &&
    value < (boundOf(schema, "exclusiveMaximum") ?? Number.POSITIVE_INFINITY) &&
    Math.abs(steps - Math.round(steps)) < 1e-6
  );
}
