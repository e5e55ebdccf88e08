import { conditionClass } from "../../detect/identifiers/conditions.ts";
import { bandOf } from "./amount-band.ts";
import { cityOf } from "./city.ts";
import { wordingFor } from "./wording.ts";

/** Longer than any value with a coarser form, and a bound on the work. */
const VALUE_LIMIT_CHARS = 300;

function decade(value: string, around: string): string | undefined {
  const start = /(?<!\d)((?:19|20)\d)\d(?:\d{4})?(?!\d)/.exec(value)?.[1];
  return start && `${start}0${wordingFor(value, around).decade ?? `-${start}9`}`;
}

function healthClass(value: string, around: string): string {
  const { classes, health } = wordingFor(value, around);
  return classes.split("|")[conditionClass(value)] ?? health;
}

/** Whole degrees, which are about 100 km apart. */
function degrees(value: string): string | undefined {
  const whole = value
    .replace(/°[\d .'′"″]+/g, "° ")
    .replace(/-?\d+\.\d+/g, (number) => String(Math.round(Number(number))));
  // Anything more is minutes and seconds in a notation not known here.
  return /^\D*(?:\d{1,3}(?:\D+|$)){1,2}$/.test(whole) ? whole : undefined;
}

function network(value: string): string | undefined {
  const v4 = /^(?:::ffff:)?(\d{1,3}\.\d{1,3})\.\d{1,3}\.\d{1,3}$/i.exec(value);
  if (v4) return `${v4[1]}.0.0/16`;
  const v6 = /^([\da-f]{1,4}(?::[\da-f]{1,4})?):/i.exec(value);
  return v6 ? `${v6[1]}::/32` : undefined;
}

const FORMS = new Map<string, (value: string, around: string) => string | undefined>([
  ["address", cityOf],
  ["birth_date", decade],
  ["income", bandOf],
  ["amount", bandOf],
  ["health", healthClass],
  ["coordinates", degrees],
  ["ip", network],
  ["time", (value) => /^\d{4}-\d\d-\d\d/.exec(value)?.[0]],
]);

/** A coarser form of a value, like an address's city, or undefined where there is no safe one. The text `around` it shows its language. */
export function generalize(type: string, value: string, around = value): string | undefined {
  const exact = value.trim();
  const coarse = exact.length > VALUE_LIMIT_CHARS ? undefined : FORMS.get(type)?.(exact, around);
  return coarse === exact ? undefined : coarse;
}

/** "I have a respiratory condition" reads like the user's own words, and a model would answer as if that were all. */
export const remarkOnCoarse = (value: string, around: string): string => wordingFor(value, around).withheld;
