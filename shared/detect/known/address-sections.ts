import { matchesOf, type Span } from "../../base/text.ts";

export type AddressRole = "street" | "city" | "state" | "postcode" | "country";

export interface Section extends Span {
  role: AddressRole;
}

const LINE = /[^,，;\r\n]+/g;
const POSTCODE = String.raw`[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d|\d{4} ?[A-Z]{2}\b|\d{5}-\d{3,4}|\d{4}-\d{3}|\d\d-\d{3}|\d{3} \d\d|〒? ?\d{3}-\d{4}|\d{4,6}`;
const PLACE = String.raw`[^\d\s][^\d]{0,48}?`;
const STREET_KIND =
  "street|st|road|rd|avenue|ave|lane|ln|drive|dr|boulevard|blvd|way|court|ct|place|pl|square|terrace|close|circle|parkway";
const UNIT =
  /^(?:#|(?:apartment|apt|suite|ste|unit|flat|floor|fl|room|rm|building|bldg|p\.? ?o\.? box|box|appt?o?|appartement|bât|bâtiment|étage|piso|planta|puerta|andar|bloco|interno|int|scala|piano|lok|top)\b|(?:д|дом|кв|корп|стр|оф|m)[. ]|(?:n[º°.o]* ?)?\d{1,3} ?(?:[a-z]|bis)?$|\d{1,2}\.?(?:[ºª°]| ?(?:OG|Stock|Etage)\b|e étage))/i;
/** A street that follows its town or postcode, as it does in Russian. */
const LATE_STREET =
  /(?:^| )(?:ул|улица|пр|пр-т|просп|проспект|пер|переулок|наб|набережная|б-р|бульвар|ш|шоссе|пл|площадь)(?:[. ]|$)/i;
const COUNTRY =
  /^(?:USA?|U\.S\.(?:A\.)?|UK|United (?:States(?: of America)?|Kingdom)|Canada|Australia|France|Germany|Deutschland|Spain|España|Italy|Italia|India|Ireland|Netherlands|Brazil|Brasil|Mexico|México|Nederland|Belgi(?:um|ë|que)|Austria|Österreich|Switzerland|Schweiz|Suisse|Poland|Polska|Portugal|Russia|Россия|Japan|日本|中国|대한민국)$/i;

/** How the lines after the street are laid out. Each group is one section. */
const LAYOUTS: [RegExp, ...AddressRole[]][] = [
  [new RegExp(`^(${POSTCODE})$`, "i"), "postcode"],
  [new RegExp(`^([A-Z]{2})(?: +(${POSTCODE}))?$`, "i"), "state", "postcode"],
  [new RegExp(`^(${POSTCODE}) +(${PLACE}) +\\(?([A-Z]{2})\\)?$`), "postcode", "city", "state"],
  [new RegExp(`^(${PLACE}) ?[-/] ?([A-Z]{2})$`), "city", "state"],
  [new RegExp(`^(${PLACE}) +([A-Z]{2,3})(?: +(${POSTCODE}))?$`), "city", "state", "postcode"],
  [new RegExp(`^(${POSTCODE}) +(${PLACE})$`, "i"), "postcode", "city"],
  [new RegExp(`^(${PLACE}) +(${POSTCODE})$`, "i"), "city", "postcode"],
  [new RegExp(`^(${PLACE})$`), "city"],
];

/** The same for a street that runs on into its town with no comma. */
const RUN_ON_LAYOUTS: [RegExp, ...AddressRole[]][] = [
  [
    new RegExp(String.raw`^(\d.{2,60} (?:${STREET_KIND})\.?) (${PLACE})(?: ([A-Z]{2}))? (${POSTCODE})$`, "i"),
    "street",
    "city",
    "state",
    "postcode",
  ],
  [
    new RegExp(String.raw`^(\D{3,60} \d{1,4}(?:/\d{1,3})? ?[a-z]?) (${POSTCODE}) (${PLACE})$`, "i"),
    "street",
    "postcode",
    "city",
  ],
  [new RegExp(String.raw`^(\d{1,4} \D{3,60}) (\d{5}) (${PLACE})$`), "street", "postcode", "city"],
];

/** Chinese, Japanese and Korean addresses run from the region down to the house. */
const DESCENDING =
  /^(〒? ?\d{3}-\d{4}|\(?\d{5,6}\)?)?\s*([\u4e00-\u9fff]{2,7}?(?:省|自治区)|東京都|北海道|京都府|大阪府|[\u4e00-\u9fff]{2,3}県|[가-힣]{2,8}도(?= ))?\s*((?:(?:[\u3041-\u9fff]{1,5}?(?:市|(?<![小社园園])[区區]|[县縣郡])|[가-힣]{1,8}[시군구](?= )|서울|부산|인천|대구|대전|광주|울산)\s*){0,3})(.*)$/ds;
const DESCENDING_ROLES: AddressRole[] = ["postcode", "state", "city", "street"];

function readDescending(address: string): Section[] {
  const groups = DESCENDING.exec(address)?.indices ?? [];
  return DESCENDING_ROLES.flatMap((role, group) => {
    const [start, end] = groups[group + 1] ?? [0, 0];
    const { length } = address.slice(start, end).trimEnd();
    return length === 0 ? [] : [{ start, end: start + length, role }];
  });
}

/** Longer than a line of any address, and a bound on the work. */
const LONGEST_LINE_CHARS = 120;

function read(line: string, offset: number, layouts: typeof LAYOUTS): Section[] | undefined {
  if (line.length > LONGEST_LINE_CHARS || UNIT.test(line)) return undefined;
  for (const [pattern, ...roles] of layouts) {
    const match = pattern.exec(line);
    if (!match) continue;
    let end = 0;
    return roles.flatMap((role, group) => {
      const text = match[group + 1];
      if (text === undefined) return [];
      const start = line.indexOf(text, end);
      end = start + text.length;
      return [{ start: offset + start, end: offset + end, role }];
    });
  }
  return undefined;
}

/** Divides `12 Oak St, Apt 4, Springfield, IL 62704` into two streets, a city, a state and a postcode. */
export function sectionsOfAddress(address: string): Section[] {
  if (/^[\d\s()〒-]{0,12}[\u4e00-\u9fff가-힣]/.test(address)) return readDescending(address);
  const sections: Section[] = [];
  let afterStreet = LATE_STREET.test(address);
  for (const { 0: padded, index } of matchesOf(LINE, address)) {
    const line = padded.trim();
    if (line === "") continue;
    const start = index + padded.length - padded.trimStart().length;
    const whole = (role: AddressRole): Section[] => [{ start, end: start + line.length, role }];
    if (afterStreet && COUNTRY.test(line)) sections.push(...whole("country"));
    else if (LATE_STREET.test(line)) sections.push(...whole("street"));
    else sections.push(...(read(line, start, afterStreet ? LAYOUTS : RUN_ON_LAYOUTS) ?? whole("street")));
    afterStreet ||= !UNIT.test(line) || /box/i.test(line);
  }
  // Of two places before the postcode, with no state's code, the second is the state or county.
  const places = sections.filter(({ role }) => role === "city");
  if (places.length > 1 && !sections.some(({ role }) => role === "state")) places[places.length - 1].role = "state";
  return sections;
}
