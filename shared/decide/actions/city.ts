const CHINESE_CITY =
  /^(?:中国)?(?:[\u4e00-\u9fff]{2,3}省|[\u4e00-\u9fff]{2,5}自治区)?((?:北京|上海|天津|重庆)(?![东南西北中]?[路街])市?|(?:(?![路街巷号区])[\u4e00-\u9fff]){2,4}?市(?!场))/;
/** What follows the city: a state and ZIP code, or a British or Canadian postcode. */
const REGION = /(?:^| )(?:[A-Z]{2} )?(?:\d{5}(?:-\d{4})?|[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z][A-Z\d])$|(?:^| )[A-Z]{2}$/;
const LEADING_POSTCODE = /^\d{4,5}(?: [A-Z]{2})? /;
const PLACE_NAME = /^\p{Lu}[\p{L}.'’-]*(?: [\p{L}.'’-]+){0,3}$/u;
const STREET_OR_BUILDING =
  /\b(?:street|st$|road|rd|avenue|ave|lane|ln|drive|dr|boulevard|blvd|way|court|ct|place|square|terrace|close|highway|apt|apartment|suite|unit|flat|floor|building|house|cottage|tower|box|rue|calle|rua|via)\b|(?:straße|strasse|weg|straat)$/i;

const isStreet = (part: string): boolean =>
  STREET_OR_BUILDING.test(part.replace(REGION, "")) ||
  (/\d/.test(part) && !REGION.test(part) && !LEADING_POSTCODE.test(part));

/** The city of an address, where its layout makes that certain enough. */
export function cityOf(address: string): string | undefined {
  const chinese = CHINESE_CITY.exec(address);
  if (chinese) return chinese[1];
  const parts = address.split(/[,\n]/).map((part) => part.trim());
  const street = parts.findLastIndex(isStreet);
  const places = parts
    .slice(street + 1)
    .map((part) => part.replace(REGION, "").replace(LEADING_POSTCODE, ""))
    .map((part) => (PLACE_NAME.test(part) ? part : undefined));
  // The part at the postcode is the city; one before it may be a building or a neighbourhood.
  const coded = parts.slice(street + 1).findIndex((part) => LEADING_POSTCODE.test(part) || REGION.test(part));
  return street < 0 ? undefined : (places[coded] ?? places[coded - 1] ?? places.find(Boolean));
}
