import { isReferenceRecord } from "../code/reference-tables.ts";
import type { Finding, Place } from "../types.ts";
import { hashLetters } from "./letters.ts";
import { LATIN_WORDS } from "./lexicon.ts";
import { isAbbreviation, isThingWord } from "./listed-names.ts";
import { ranksOf } from "./traits.ts";

/** Fields whose short values name things: `{"city": "Austin"}`, `{"brand": "Ralph Lauren"}`. */
const THING_FIELD =
  /(?:^|[_\s-]|(?=[A-Z]))(?:[Cc]ity|[Ss]tate|[Cc]ountry|[Rr]egion|[Oo]rigin|[Dd]estination|[Ll]ocation|[Bb]rand|[Cc]ompany|[Pp]roduct|[Mm]odel|[Cc]olou?r|[Mm]aterial|[Tt]ype|[Ss]tatus|[Ff]ont|[Tt]imezone|[Tt]eam|[Vv]oice|[Ll]anguage|[Cc]ategory|[Cc]ities|[Cc]ountries|[Dd]eparture|[Aa]rrival|[Aa]irport|[Aa]irline|[Hh]otel|[Rr]estaurant|[Ss]tore|[Ss]ervice|[Dd]atabase|[Aa]pp|[Tt]icker|[Dd]rug|[Mm]edication|[Mm]edicine)(?:s|_?[Nn]ame)?$/;
const THING_VALUE_UNITS = 24;

/** Fields that hold words for a machine, or name goods. */
const TECHNICAL_FIELD =
  /^(?:command|cmd|args|argv|script|pattern|regex|glob|(?:file_?)?path|file(?:_?name)?|dir(?:ectory)?|cwd|packages?|dependencies|library|branch|repo(?:sitory)?|image|user.?agent|namespace|products?(?:_?name)?|item_?name|dish|ingredients?)$/i;
/** Fields that list the keys of other records. */
const KEYS_FIELD = /(?:keys?|required|properties|attributes|columns|fields)$/i;
const SEARCH_FIELD = /^(?:q|(?:search_?)?(?:query|queries|terms?|keywords?)|search|topic)$/i;
/** A few words with no sentence's punctuation. */
const KEYWORDS = /^[\w'’.+#&-]{1,30}(?: [\w'’.+#&-]{1,30}){1,7}$/;
const ABOUT_A_PERSON =
  /\b(?:who|from|by|named?|call|customer|client|patient|employee|contact|user|e-?mails?|phone|address|orders?|invoices?|account|tickets?|contract|salary|records?|meeting|notes|resume|cv|linkedin|birthday)\b/i;

const TOOL_KEY = /^(?:input_?[sS]chema|readOnlyHint)$/;
const SCHEMA_KEY = /^(?:type|description|title|enum|default|items|properties|required|format|(?:min|max)\w*)$/;
const DEFINITION_CONFIDENCE = 0.7;

const PEOPLE_FIELD =
  /(?:assignee|assigned_?to|owner|customer|patient|employee|person|people|contact|member|author|recipient|manager|doctor|attendee|reviewer|approver)s?(?:_?name)?$/i;

export const isChoice = ({ field }: Place): boolean => field === "enum" || field === "const";

/** A choice among people, like the `enum` of a tool's `assignee`. */
export const listsPeople = (place: Place): boolean => isChoice(place) && PEOPLE_FIELD.test(place.parent ?? "");

/** A tool's definition, whether the protocol says so or it is quoted as JSON. */
function isDefinition({ definition, field, siblings = [] }: Place): boolean {
  if (definition || field === "enum") return true;
  if (field !== "description" && field !== "title") return false;
  return (
    siblings.some((key) => TOOL_KEY.test(key)) ||
    (siblings.includes("type") && siblings.every((key) => SCHEMA_KEY.test(key)))
  );
}

const ranksOfWord = (word: string): number => ranksOf(LATIN_WORDS.get(hashLetters(word)));
const isCommonGivenName = (word: string): boolean => (ranksOfWord(word) & 3) === 3;

/** "Odile Varga", "john smith" or 王芳, as against "Adam" or "serde tokio". */
function isFullName(name: string): boolean {
  if (/[\u3041-\ud7a3]/.test(name)) return true;
  const words = name.split(" ");
  if (words.length === 1) return false;
  return (
    name !== name.toLowerCase() || ((ranksOfWord(words[0]) & 3) !== 0 && ranksOfWord(words[words.length - 1]) >= 4)
  );
}

/** One word among a search's keywords is mostly a make or a method: "Dijkstra shortest path". */
const isKeyword = (name: string, text: string): boolean =>
  !isFullName(name) && !isCommonGivenName(name) && KEYWORDS.test(text) && !ABOUT_A_PERSON.test(text) && name !== text;

/** Whether a finding stands, given where its string is. */
export function suitsPlace(text: string, finding: Finding, place: Place): boolean {
  const { type, start, end, confidence } = finding;
  if (type !== "person") return true;
  const { field = "" } = place;
  const name = text.slice(start, end);
  if (name === text && text.length <= THING_VALUE_UNITS && THING_FIELD.test(field)) return false;
  if (place.siblings && isReferenceRecord(place.siblings)) return !/name$|^alpha/i.test(field);
  if ((place.isKey || KEYS_FIELD.test(field)) && isAbbreviation(name)) return false;
  if (TECHNICAL_FIELD.test(field)) return isFullName(name);
  if (SEARCH_FIELD.test(field) && isKeyword(name, text)) return false;
  if (!isDefinition(place) || listsPeople(place)) return true;
  // In a definition, a lone word is far more often a product or a value to choose than someone's name.
  return confidence >= DEFINITION_CONFIDENCE && /[ \u3041-\ud7a3]/.test(name) && !name.split(" ").some(isThingWord);
}
