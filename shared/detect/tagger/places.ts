import type { Finding, Place } from "../types.ts";

/** Fields whose short values name things: `{"city": "Austin"}`, `{"brand": "Ralph Lauren"}`. */
const THING_FIELD =
  /(?:^|[_\s-]|(?=[A-Z]))(?:[Cc]ity|[Ss]tate|[Cc]ountry|[Rr]egion|[Oo]rigin|[Dd]estination|[Ll]ocation|[Bb]rand|[Cc]ompany|[Pp]roduct|[Mm]odel|[Cc]olou?r|[Mm]aterial|[Tt]ype|[Ss]tatus|[Ff]ont|[Tt]imezone)(?:_?[Nn]ame)?$/;
const THING_VALUE_UNITS = 24;

const TOOL_KEY = /^(?:input_?[sS]chema|readOnlyHint)$/;
const SCHEMA_KEY = /^(?:type|description|title|enum|default|items|properties|required|format|(?:min|max)\w*)$/;
const DEFINITION_CONFIDENCE = 0.7;

/** A tool's definition, whether the protocol says so or it is quoted as JSON. */
function isDefinition({ definition, field, siblings = [] }: Place): boolean {
  if (definition || field === "enum") return true;
  if (field !== "description" && field !== "title") return false;
  return (
    siblings.some((key) => TOOL_KEY.test(key)) ||
    (siblings.includes("type") && siblings.every((key) => SCHEMA_KEY.test(key)))
  );
}

/** Whether a finding stands, given where its string is. */
export function suitsPlace(text: string, { type, start, end, confidence }: Finding, place: Place): boolean {
  if (type !== "person") return true;
  if (end - start === text.length && text.length <= THING_VALUE_UNITS && THING_FIELD.test(place.field ?? ""))
    return false;
  // In a definition, a lone word is far more often a product or a value to choose than someone's name.
  return (
    !isDefinition(place) || (confidence >= DEFINITION_CONFIDENCE && /[ \u4e00-\u9fff]/.test(text.slice(start, end)))
  );
}
