import { entryOf } from "../../base/tables.ts";
import { percentDecoded } from "../disguises/percent.ts";
import { isoDate, parseDate } from "./dates.ts";
import { lettersOf } from "./units.ts";

/** Country codes of one and two digits. All others have three. */
const COUNTRY_CODE = /^(?:[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3})/;
const EXTENSION = /(?:x|ext\.?|#) {0,2}(\d{1,8})$/i;
/** As many as tell numbers apart, and few enough to leave out a country code that was written without its plus. */
const PHONE_DIGITS = 10;
const FEWEST_PHONE_DIGITS = 5;

const INTERNATIONAL = /^\(?(?:\+|00)/;

/** A phone number without its country code, trunk prefix and extension: `301234567` for `+49 (0)30 1234567`. */
function nationalNumber(phone: string): string {
  const number = percentDecoded(phone).replace(EXTENSION, "");
  const digits = number.replace(/\D/g, "");
  return (INTERNATIONAL.test(number) ? digits.replace(/^00/, "").replace(COUNTRY_CODE, "") : digits).replace(/^0+/, "");
}

function phone(value: string): string {
  const national = nationalNumber(value);
  if (national.length < FEWEST_PHONE_DIGITS) return lettersOf(value);
  const extension = EXTENSION.exec(value)?.[1];
  return national.slice(-PHONE_DIGITS) + (extension ? `x${extension}` : "");
}

function countryCodeOf(phone: string): string | undefined {
  const number = percentDecoded(phone);
  return INTERNATIONAL.test(number) ? COUNTRY_CODE.exec(number.replace(/\D/g, "").replace(/^00/, ""))?.[0] : undefined;
}

/** Of two values with one canonical form: `+33 612345678` and `+34 612345678` are different people's. */
export function areToldApart(type: string, one: string, other: string): boolean {
  const codes = type === "phone" ? [countryCodeOf(one), countryCodeOf(other)] : [];
  return !codes.includes(undefined) && codes[0] !== codes[1];
}

function date(value: string): string {
  const parsed = parseDate(percentDecoded(value));
  return parsed ? isoDate(parsed) : caseless(value);
}

const caseless = (value: string): string => percentDecoded(value).toLowerCase();

const FORMS: Record<string, (value: string) => string> = {
  person: lettersOf,
  address: lettersOf,
  card: lettersOf,
  iban: lettersOf,
  bank_account: lettersOf,
  national_id: lettersOf,
  plate: lettersOf,
  device_id: lettersOf,
  phone,
  birth_date: date,
  email: caseless,
  username: caseless,
  ip: caseless,
  internal_host: caseless,
  health: caseless,
  religion: caseless,
  politics: caseless,
  sexuality: caseless,
};

/** What all spellings of a value have in common. A secret, and a value of a tenant's own type, has just one. */
export const canonicalOf = (type: string, value: string): string => entryOf(FORMS, type)?.(value) || value;

/** The canonical forms that a value has under any type, and the value itself. */
export const canonicalFormsOf = (value: string): string[] => [
  ...new Set([value, ...Object.keys(FORMS).map((type) => canonicalOf(type, value))]),
];
