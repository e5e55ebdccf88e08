import { plain } from "../../read/codecs.ts";
import { type Document, documentOf } from "../../read/document.ts";
import { FieldScope } from "../../read/field-rules.ts";
import { ReadPassage } from "../../read/passage.ts";
import type { ReadingRules } from "../../read/rules.ts";
import { stepsOf } from "../../read/url.ts";

const enter = (root: FieldScope | undefined, steps: string[]): FieldScope | undefined =>
  steps.reduce((outer, step) => outer?.enter(step), root);

/** A part's name, and its value or its file's name, read as a field of a form. One that is dropped becomes empty. */
export function fieldDocument(name: string, value: string, rules: ReadingRules, isFile = false): Document {
  const source = `${name}\n${value}`;
  const steps = stepsOf(name);
  return documentOf(
    ReadPassage.read(source, "assistant", rules, (reader) => {
      const scope = enter(reader.payloadScope(), steps);
      if (reader.drops(scope, steps.at(-1), isFile ? undefined : value))
        return reader.edit({ start: 0, end: source.length, text: "" });
      reader.encodedName({ start: 0, end: name.length }, plain, name);
      const place = { field: steps.at(-1), parent: steps.at(-2) };
      reader.encoded({ start: name.length + 1, end: source.length }, plain, value, place, scope);
    }),
  );
}

export function fieldOf(text: string): [name: string, value: string] | undefined {
  const end = text.indexOf("\n");
  return end < 0 ? undefined : [text.slice(0, end), text.slice(end + 1)];
}

/** The rules for a file that is the field `name`: what the field is cleared for, all of the file is. */
export function rulesInside(rules: ReadingRules, name: string | undefined): ReadingRules {
  const { payload } = rules;
  if (name === undefined || payload?.of !== "arguments") return rules;
  const ofField = enter(FieldScope.root(payload), stepsOf(name))?.clearances;
  return ofField ? { ...rules, payload: { ...payload, clearances: { ...payload.clearances, $: ofField } } } : rules;
}
