import { UNITS } from "./address-words.ts";

const STATE_CODES = `AL AK AZ AR CA CO CT DE DC FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV NH NJ NM NY NC ND OH OK OR PA PR
  RI SC SD TN TX UT VT VA WA WV WI WY AE AP AB BC MB NB NL NS ON QC SK NSW VIC QLD TAS ACT`;
const STATE_NAMES = `Alabama Alaska Arizona Arkansas California Colorado Connecticut Delaware Florida Georgia Hawaii Idaho Illinois Indiana Iowa
  Kansas Kentucky Louisiana Maine Maryland Massachusetts Michigan Minnesota Mississippi Missouri Montana Nebraska Nevada Ohio Oklahoma Oregon
  Pennsylvania Tennessee Texas Utah Vermont Virginia Washington Wisconsin Wyoming Ontario Quebec Alberta D\\.C\\.`;

const anyOf = (spaced: string): string => `(?:${spaced.split(/\s+/).join("|")})`;

// Every repeat is bounded, so that each test costs a constant however the text goes on.
// Letters are listed by range: Unicode properties make these patterns slow to compile.
const BREAK = String.raw`(?:\.?,? ?\r?\n[ \t]{0,12}|\.? ?, {0,2}|\.? {1,2}| - )`;
const EDGE = "(?![A-Za-zÀ-ž0-9])";
const UNIT_NUMBER = String.raw`(?:[a-z]{0,2}-?\d{1,5}(?:-?[a-z\d]{1,4})?|[a-hj-z])${EDGE}`;
const UNIT = String.raw`(?:${anyOf(UNITS)}(?:\.? ?# ?|\.? |\.|(?=\d))${UNIT_NUMBER}|# ?${UNIT_NUMBER}|(?:\d{1,3}(?:st|nd|rd|th)|ground|first|second|third|top|lower) (?:floor|flr?|level)${EDGE}|p\.? ?o\.? box \d{1,6})`;
const STATE = `(?:${anyOf(STATE_CODES)}|${anyOf(STATE_NAMES)}|New (?:York|Jersey|Mexico|Hampshire)|(?:North|South) (?:Carolina|Dakota)|Rhode Island|British Columbia|New South Wales|Queensland|Victoria)`;
const TOWN_WORD = "[A-ZÀ-ÞČŁŠŽ][A-Za-zÀ-ž'’-]{1,24}";
const TOWN = String.raw`(?:(?:St|Ft|Mt)\. )?${TOWN_WORD}(?: (?:upon |am |de |on )?${TOWN_WORD}){0,2}`;
const ANY_TOWN = "[a-zà-ÿ][a-zà-ÿ'.-]{0,24}(?: [a-zà-ÿ][a-zà-ÿ'.-]{0,24}){0,3}?";
const POSTCODE = String.raw`(?:[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d)`;
const ZIP = String.raw`\d{5}(?:-\d{4})?`;
const COUNTRY =
  "(?:USA?|United States(?: of America)?|UK|United Kingdom|Canada|Australia|France|Germany|Spain|Italy|India)";

const sticky = (source: string, flags = ""): RegExp => new RegExp(source, `y${flags}`);

const DIRECTION = sticky(
  String.raw`\.?,? (?:[NS]\.?[EW]|[NSEW]|(?:North|South)(?:east|west)?|East|West|NORTH|SOUTH|EAST|WEST)${EDGE}(?!['’])(?! [A-Z][a-z])`,
);
const NEXT_UNIT = sticky(`${BREAK}?${UNIT}`, "i");
const LAST_COUNTRY = sticky(`,? ${COUNTRY}${EDGE}`);
const UNIT_BEFORE = new RegExp(String.raw`(?<![a-z])(?:${UNIT},?\s){1,2}$`, "i");
/** "2000 lines or 51200 bytes" is not in Oregon. */
const NO_WORD_FOR_STATE = "(?! (?:or|in|on|me) )";
const POSTAL_TOWNS = [
  sticky(
    `${NO_WORD_FOR_STATE}${BREAK}(?:${ANY_TOWN}${BREAK})?${STATE}${BREAK}(?:${COUNTRY}${BREAK})?(?:${ZIP}|${POSTCODE})${EDGE}`,
    "i",
  ),
  sticky(`${BREAK}(?:${TOWN}${BREAK}){0,3}${POSTCODE}${EDGE}`),
];
const TOWNS = [
  sticky(String.raw`${BREAK}${TOWN}${BREAK}${STATE}(?: \d{4})?${EDGE}`),
  sticky(String.raw`(?:, ?| ?\r?\n| )(?:\d{4} ?[A-Z]{2}|\d{4,5}(?:-\d{3})?|\d\d-\d{3}|\d{3} \d\d),? ${TOWN}${EDGE}`),
  sticky(String.raw`(?:, ?${TOWN}){1,3}(?:,| -)? \d{4,6}${EDGE}`),
  sticky(`,? ${ZIP}${EDGE}`),
  sticky(
    String.raw`, (?!(?:I|Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)(?:day|['’]))${TOWN}(?=[.,;!?"\n)]|$| (?:and|on|by|in|for|please)\b)`,
  ),
];

function endOf(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : 0;
}

function firstEnd(patterns: RegExp[], text: string, at: number): number {
  for (const pattern of patterns) {
    const end = endOf(pattern, text, at);
    if (end !== 0) return end;
  }
  return 0;
}

export interface Tail {
  end: number;
  hasPostcode: boolean;
  /** It has a postcode or a flat, and so belongs to an address whatever the street is called. */
  isCertain: boolean;
}

/** Reads on from a street through its flat, town, postcode and country. */
export function readTail(text: string, streetEnd: number): Tail {
  const directed = endOf(DIRECTION, text, streetEnd) || streetEnd;
  let unitEnd = directed;
  for (let units = 0; units < 3; units++) unitEnd = endOf(NEXT_UNIT, text, unitEnd) || unitEnd;
  const postalEnd = firstEnd(POSTAL_TOWNS, text, unitEnd);
  const end = postalEnd || firstEnd(TOWNS, text, unitEnd) || unitEnd;
  const hasPostcode = postalEnd !== 0;
  return {
    end: endOf(LAST_COUNTRY, text, end) || end,
    hasPostcode,
    isCertain: hasPostcode || /ap|suite|ste|flat/i.test(text.slice(directed, unitEnd)),
  };
}

/** Takes in a flat that is written first: "Flat 2, 14 Mill Lane". */
export function startWithUnit(text: string, start: number): number {
  return start - (UNIT_BEFORE.exec(text.slice(Math.max(0, start - 32), start))?.[0].length ?? 0);
}
