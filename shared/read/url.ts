import { MAX_CHARS_PER_BODY, MAX_JSON_DEPTH } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import { credentialName } from "../detect/secrets/fields.ts";
import { urlPart, urlToken } from "./codecs.ts";
import type { FieldScope } from "./field-rules.ts";
import type { Reader } from "./reader.ts";

function decode(encoded: string): string {
  try {
    return decodeURIComponent(encoded);
  } catch (error) {
    throw new Refusal(
      "invalid_request",
      "A percent-escape in the URL or form is not valid UTF-8. Write % itself as %25.",
    ).because(error);
  }
}

const CHUNK_CHARS = 65_536;

/** In chunks, because `replaceAll` takes 40 bytes for each match until its result is used. */
function decodeField(encoded: string): string {
  if (!encoded.includes("+")) return decode(encoded);
  const chunks: string[] = [];
  for (let at = 0; at < encoded.length; at += CHUNK_CHARS) {
    chunks.push(
      encoded
        .slice(at, at + CHUNK_CHARS)
        .split("+")
        .join(" "),
    );
  }
  return decode(chunks.join(""));
}

const START_CHARS = 1000;

/** An escape is three characters, and may come to less than one. */
function checkLength(value: string, reader: Reader): void {
  const start = value
    .slice(0, START_CHARS)
    .replaceAll("+", " ")
    .replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  reader.checkLength(start, () => {
    let { length } = value;
    for (let at = value.indexOf("%"); at >= 0; at = value.indexOf("%", at + 3)) length -= 3;
    return length;
  });
}

/** PHP and Rails write nested fields as user[name]. */
export function stepsOf(field: string): string[] {
  const steps = field.split(/[[\]]+/, MAX_JSON_DEPTH + 3).filter(Boolean);
  if (steps.length <= MAX_JSON_DEPTH) return steps;
  throw new Refusal("invalid_request", `A form field is nested more than ${MAX_JSON_DEPTH} levels deep. Flatten it.`);
}

/** Reads `a=1&b=2`, which starts at `offset` in the reader's source. */
export function readForm(form: string, offset: number, reader: Reader, scope?: FieldScope): void {
  let keptOne = false;
  for (const { 0: pair, 1: name, 2: value = "", index } of form.matchAll(/(?=[^&])([^&=]*)(?:=([^&]*))?/g)) {
    const [start, end] = [offset + index, offset + index + pair.length];
    const field = decodeField(name);
    const steps = stepsOf(field);
    const inner = steps.reduce((outer, step) => outer?.enter(step), scope);
    if (value.length > MAX_CHARS_PER_BODY) checkLength(value, reader);
    const text = decodeField(value);
    if (reader.drops(inner, steps.at(-1), text)) {
      reader.edit(
        keptOne
          ? { start: start - 1, end, text: "" }
          : { start, end: Math.min(end + 1, offset + form.length), text: "" },
      );
      continue;
    }
    keptOne = true;
    reader.encodedName({ start, end: start + name.length }, urlPart, field);
    const place = { field: steps.at(-1), parent: steps.at(-2) };
    const isToken = text[0] === "[" && !text.includes("%") && credentialName(place.field ?? "") === "token";
    reader.encoded({ start: end - value.length, end }, isToken ? urlToken : urlPart, text, place, inner);
  }
}

/** Whether a step of a path is a name that has to stay as it is, given the step before it. */
export type IsName = (step: string, before: string) => boolean;

/** Reads a path and its query. The rules for a tool's fields apply to the query's parameters. */
export function readTarget(target: string, reader: Reader, isName?: IsName): void {
  const [path] = target.split("?", 1);
  let before = "";
  for (const { 0: step, index } of path.matchAll(/[^/]+/g)) {
    const span = { start: index, end: index + step.length };
    const text = decode(step);
    if (!isName?.(text, before)) reader.encoded(span, urlPart, text, { field: "path" });
    before = text;
  }
  if (path.length < target.length)
    readForm(target.slice(path.length + 1), path.length + 1, reader, reader.payloadScope());
}
