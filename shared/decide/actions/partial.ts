import { DATA_TYPES } from "../../detect/data-types.ts";

/** Always this long, so that it does not tell the value's length. */
const HIDDEN = "****";
/** Fewer digits than this, and the last four would be most of the number. */
const FEWEST_CHARS_FOR_TAIL = 9;
const TAIL_CHARS = 4;
const FEWEST_CHARS_FOR_INITIAL = 4;

const initial = (word: string): string => {
  const chars = [...word];
  return (chars.length >= FEWEST_CHARS_FOR_INITIAL ? chars[0] : "") + HIDDEN;
};

function lastFour(value: string): string {
  const compact = value.replace(/[^A-Za-z\d]/g, "");
  return HIDDEN + (compact.length >= FEWEST_CHARS_FOR_TAIL ? compact.slice(-TAIL_CHARS) : "");
}

function email(value: string): string {
  const at = value.lastIndexOf("@");
  return at < 0 ? HIDDEN : initial(value.slice(0, at)) + value.slice(at);
}

/** A Chinese mobile number keeps its carrier's prefix, as is the custom there. */
function phone(value: string): string {
  const carrier = /^(?:86)?(1[3-9]\d)\d{8}$/.exec(value.replace(/\D/g, ""));
  const isNorthAmerican = /^\+1|^1[ .(-]/.test(value);
  return (carrier && !isNorthAmerican ? carrier[1] : "") + lastFour(value);
}

const FORMS = new Map<string, (value: string) => string>([
  ["email", email],
  ["phone", phone],
  ["card", lastFour],
  ["iban", lastFour],
  ["bank_account", lastFour],
  ["national_id", lastFour],
  ["device_id", lastFour],
  ["person", (value) => (/^[\u3400-\u9fff]{2}/.test(value) ? value[0] + HIDDEN : initial(value))],
  ["username", (value) => initial(value.replace(/^@/, ""))],
  ["ip", (value) => (/^\d{1,3}\.\d{1,3}\.(?=\d)/.exec(value)?.[0] ?? "") + HIDDEN],
]);

/**
 * Shows just enough of a value for its owner to recognise it: `138****8000`, `****5527`, `i****@example.com`.
 * Short values, secrets and attributes show nothing. A tenant's own types are treated as ids.
 */
export function partial(type: string, value: string): string {
  const form = FORMS.get(type) ?? (DATA_TYPES.has(type) ? undefined : lastFour);
  return form ? form(value) : HIDDEN;
}
