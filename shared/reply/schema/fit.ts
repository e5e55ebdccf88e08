import { parseAmount } from "../../detect/known/amounts.ts";
import { DATE_LAYOUTS, dateForms, dateLayoutIn } from "./dates.ts";
import { E164, lacksDescribedForm } from "./demands.ts";
import { bare, masksOf, pour } from "./masks.ts";
import { likeExample, phoneForms } from "./phones.ts";
import { asksForPiece, isMoreThanAsked } from "./pieces.ts";
import { choicesOf, type Schema, takes } from "./schema.ts";
import { acceptsNumber, acceptsString, hasFormat } from "./valid.ts";

/** No date, number or code is longer. A longer text is valid as it is, or not at all. */
export const MAX_REFORMATTED_CHARS = 256;
const MAX_DESCRIPTION_CHARS = 2000;

const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;
/** A dot separates groups only in a phone number. Elsewhere it belongs to an amount or an IP address. */
const DIGIT_GROUPS = /^[+(]{0,2}\d[\d ()-]*$|^\d{3}\.\d{3}\.\d{4}$/;
const EXAMPLE = /(?<![\w.])(?:[+(]{0,2}[\dX](?:[ ()-]{0,2}[\dX]){8,18}|[\dX]{3}\.[\dX]{3}\.[\dX]{4})(?!\w)/i;
const DIGITS_ONLY = /\b(?:(?:digits|numbers) only|only (?:the )?digits|(?:no|without) (?:spaces|dashes|hyphens))\b/i;

const descriptionOf = (schema: Schema): string =>
  ["description", "format", "examples", "example"]
    .map((keyword) => schema.get(keyword))
    .map((node) => (node?.string ?? node?.raw ?? "").slice(0, MAX_DESCRIPTION_CHARS))
    .join("\n");

/** Whether a restored value could be wrong for this schema. */
export function constrains(schema: Schema, field = ""): boolean {
  if (!takes(schema, "string")) return takes(schema, "number", "integer");
  if (hasFormat(schema) || ["pattern", "minLength", "maxLength", "enum", "const"].some((key) => schema.has(key)))
    return true;
  const description = descriptionOf(schema);
  if (asksForPiece(field, description)) return true;
  return dateLayoutIn(description) !== undefined || [EXAMPLE, E164, DIGITS_ONLY].some((hint) => hint.test(description));
}

/** The forms that the schema asks for in words. The model would have followed them, so they come first. */
function describedForms(text: string, schema: Schema): string[] {
  const description = descriptionOf(schema);
  const layout = dateLayoutIn(description);
  const isDigits = DIGIT_GROUPS.test(text);
  // Eight digits are a date only where one is asked for.
  const dates = layout || !/^\d+$/.test(text) ? dateForms(text, layout ? [layout] : []) : undefined;
  if (dates) return dates;
  const example = EXAMPLE.exec(description)?.[0] ?? "";
  return [
    ...(E164.test(description) ? phoneForms(text, example).slice(0, 1) : []),
    ...(example && isDigits ? likeExample(text, example) : []),
    ...(isDigits && DIGITS_ONLY.test(description) ? [bare(text)] : []),
  ];
}

function numberForms(text: string): string[] {
  if (JSON_NUMBER.test(text) && !/^\d{1,3}\.000$/.test(text)) return [text];
  if (DIGIT_GROUPS.test(text)) return [bare(text).replace(/^0+(?=\d)/, "")];
  const parsed = /\.\d{1,2}\./.test(text) ? undefined : parseAmount(text);
  // In "AB123456" the letters are no currency.
  const isAmount = parsed && /^(?:[A-Z]{0,2}\p{Sc} ?|[A-Z]{3} |)$/u.test(parsed.before);
  return isAmount ? [`${parsed.amount}`] : [];
}

/** The same value in other spellings, the likeliest first. */
function otherForms(text: string, schema: Schema): string[] {
  const choices = (choicesOf(schema) ?? []).map(({ string, raw }) => string ?? raw);
  const chosen = choices.filter((choice) => bare(choice).toLowerCase() === bare(text).toLowerCase());
  const dates = /^\d+$/.test(text) && !hasFormat(schema) ? undefined : dateForms(text, DATE_LAYOUTS);
  if (dates) return takes(schema, "string") ? [...chosen, ...dates] : chosen;
  const cased = [text.toLowerCase(), text.toUpperCase()];
  const numbers = numberForms(text);
  // Only in a code do spaces and dashes mean nothing.
  const isCode = DIGIT_GROUPS.test(text) || (/^[\w :-]+$/.test(text) && /\d/.test(text) && !/[a-z]{4}/.test(text));
  if (!isCode) return [...chosen, ...cased, ...numbers, ...phoneForms(text, "")];
  const phones = phoneForms(text, EXAMPLE.exec(descriptionOf(schema))?.[0] ?? "");
  const masks = masksOf(schema.get("pattern")?.string ?? "");
  const poured = masks.flatMap((mask) => [text, ...phones.slice(0, 2)].flatMap((form) => pour(form, mask)));
  const asNumber = takes(schema, "string") ? [] : numbers;
  const stripped = [text, ...cased].map(bare);
  return [...chosen, ...asNumber, ...phones.slice(0, 1), ...cased, ...stripped, ...phones, ...poured];
}

function asJson(form: string, schema: Schema): string | undefined {
  if (acceptsString(schema, form)) return JSON.stringify(form);
  return JSON_NUMBER.test(form) && acceptsNumber(schema, form) ? form : undefined;
}

/** A pattern or a list of choices says exactly what is taken, and has the last word. */
function isOutOfReach(text: string, schema: Schema): boolean {
  if (text.length > MAX_REFORMATTED_CHARS || schema.has("pattern") || choicesOf(schema)) return false;
  const description = descriptionOf(schema);
  return lacksDescribedForm(text, description, EXAMPLE.exec(description)?.[0] ?? "");
}

/** A restored text as JSON that is valid against one of the schemas, or nothing if it has no such form. */
export function fit(text: string, schemas: readonly Schema[], field = ""): string | undefined {
  const isTooMuch = (schema: Schema): boolean =>
    !hasFormat(schema) && isMoreThanAsked(text, field, descriptionOf(schema));
  if (text.length <= MAX_REFORMATTED_CHARS && schemas.some(isTooMuch)) return undefined;
  const possible = schemas.filter((schema) => !isOutOfReach(text.trim(), schema));
  const asItIs = (): string[] => [text];
  for (const formsOf of text.length > MAX_REFORMATTED_CHARS ? [asItIs] : [describedForms, asItIs, otherForms]) {
    for (const schema of possible) {
      for (const form of formsOf(text.trim(), schema)) {
        const json = asJson(form, schema);
        if (json !== undefined) return json;
      }
    }
  }
  return undefined;
}
