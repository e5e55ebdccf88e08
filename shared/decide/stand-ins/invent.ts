import { readingsOf, spellingsOfDate } from "../../detect/known/dates.ts";
import type { Kind } from "../vault/vault.ts";
import type { Dice } from "./dice.ts";
import { givenName, inventedWord, isLatin, regionName, surname, townName } from "./words.ts";

/** `familiar` asks for names that people have. There are few of those, so they can collide. */
type Inventor = (value: string, dice: Dice, familiar: boolean, label: string) => string | undefined;

/** A shorter stand-in would turn up in a reply by chance. */
export const SHORTEST_CODE = 6;
const NORTH_AMERICAN = /^(?!1\d{10}$)(?:\+?1\D{0,2})?\(?[2-9]\d\d\D{0,2}\d{3}\D?\d{4}$/;
const UNIT = /^(?:#|(?:apartment|apt|suite|ste|unit|flat|floor|room|building)\b\.? ?#?)/i;
const BRITISH_POSTCODE = /^[a-z]{1,2}\d[a-z\d]?( ?)\d[a-z]{2}$/i;
const BRITISH_AREAS = "BN CB CF CV EH GL LE NE NG OX PO RG SE SO SW YO".split(" ");
export const STREET_KINDS = { Street: "St", Road: "Rd", Avenue: "Ave", Lane: "Ln", Drive: "Dr" };

function inCaseOf(value: string, text: string): string {
  const [upper, lower] = [value.toUpperCase(), value.toLowerCase()];
  if (upper === lower) return text;
  if (value === lower) return text.toLowerCase();
  return value === upper && value.length > 2 ? text.toUpperCase() : text;
}

/** Puts `digits` in the place of a value's last digits. */
function withDigits(value: string, digits: string): string {
  let next = digits.length - value.replace(/\D/g, "").length;
  return value.replace(/\d/g, (digit) => digits[next++] ?? digit);
}

/** Other letters and digits in the same pattern, the first digits being `start`. */
function inShapeOf(value: string, dice: Dice, start = ""): string {
  let next = 0;
  return value.replace(/[\p{L}\p{N}]/gu, (char) => {
    if (/\d/.test(char)) return start[next++] ?? dice.digits(1);
    const letter = dice.pick("BCDFGHJKLMNPRSTVWXZ");
    return char === char.toUpperCase() ? letter : letter.toLowerCase();
  });
}

/** No card, account or document number starts with 000, and no IBAN has the check digits 00. */
const code: Inventor = (value, dice) =>
  value.replace(/[^\p{L}\p{N}]/gu, "").length < SHORTEST_CODE || value.length > 64
    ? undefined
    : inShapeOf(value, dice, value.replace(/\D/g, "").length >= 8 ? "000" : "");

const word = (value: string, dice: Dice, familiar: boolean, make: (dice: Dice) => string): string =>
  familiar && isLatin(value) ? make(dice) : inventedWord(value, dice);

const person: Inventor = (value, dice, familiar, label) =>
  inCaseOf(value, word(value, dice, familiar, label === "SURNAME" ? surname : givenName));

function street(value: string, dice: Dice, familiar: boolean): string {
  const [number, name] = [100 + dice.roll(900), word(value, dice, familiar, surname)];
  const unit = UNIT.exec(value)?.[0];
  if (unit) return `${unit}${number}${dice.pick("BCDFGH")}`;
  if (/[\u3400-\u9fff]/.test(value)) return `${name}路${number}号`;
  if (!isLatin(value)) return `${name} ${number}`;
  return /^\D+\d/.test(value) ? `${name}weg ${number}` : `${number} ${name} ${dice.pick(Object.keys(STREET_KINDS))}`;
}

function postcode(value: string, dice: Dice): string {
  const british = BRITISH_POSTCODE.exec(value);
  if (british) {
    // A model knows a postcode by its area. No real one ends in these letters.
    const unit = dice.digits(1) + dice.pick("CKMV") + dice.pick("CKMV");
    return inCaseOf(value, `${dice.pick(BRITISH_AREAS)}${1 + dice.roll(9)}${british[1]}${unit}`);
  }
  // No ZIP code starts with 695 to 699. Leading zeros would be lost where one is written as a number.
  return inShapeOf(value.padEnd(5, "0"), dice, /^[\d -]+$/.test(value) ? `69${5 + dice.roll(5)}` : "");
}

const address: Inventor = (value, dice, familiar, label) => {
  if (label === "POSTCODE") return postcode(value, dice);
  if (label === "STREET" || label === "ADDRESS") return inCaseOf(value, street(value, dice, familiar));
  return inCaseOf(value, word(value, dice, familiar, label === "CITY" ? townName : regionName));
};

/** 555-0100 to 555-0199 are kept for fiction in every North American area. */
const phone: Inventor = (value, dice) => {
  const groups = [`${2 + dice.roll(4)}${dice.roll(9)}${2 + dice.roll(8)}`, "555", `01${dice.digits(2)}`];
  if (NORTH_AMERICAN.test(value)) return withDigits(value, groups.join(""));
  return ["+1", ...groups].join(/[ .-]/.exec(value)?.[0] ?? "");
};

export const emailAt = (mailbox: string, value: string, dice: Dice): string =>
  inCaseOf(value, `${mailbox}@example.${dice.pick(["com", "org", "net"])}`);

/** A mailbox that read as a name would be taken for its owner's, and that name could not be restored. */
const email: Inventor = (value, dice, familiar) =>
  emailAt(familiar ? `user${dice.digits(5)}` : inventedWord("", dice), value, dice);

const birthDate: Inventor = (value, dice) => {
  const spellings = spellingsOfDate({ year: 1950 + dice.roll(50), month: 1 + dice.roll(12), day: 13 + dice.roll(16) });
  const styles = readingsOf(value).map((date) => spellingsOfDate(date).indexOf(value));
  return spellings[styles.find((style) => style >= 0) ?? 0];
};

/** From the ranges that are kept for documentation. */
const ip: Inventor = (value, dice) =>
  value.includes(":")
    ? `2001:db8::${dice.digits(4)}:${dice.digits(4)}`
    : `${dice.pick(["192.0.2", "198.51.100", "203.0.113"])}.${1 + dice.roll(254)}`;

const INVENTORS = new Map<string, Inventor>([
  ["person", person],
  ["address", address],
  ["phone", phone],
  ["email", email],
  ["birth_date", birthDate],
  ["ip", ip],
  ["internal_host", (_, dice) => `${inventedWord("", dice).toLowerCase()}.example`],
  [
    "username",
    (value, dice) => inCaseOf(value, `${value[0] === "@" ? "@" : ""}${inventedWord("", dice)}${dice.digits(3)}`),
  ],
  // Any coordinates are somewhere real.
  ["coordinates", () => undefined],
  [
    "field",
    (value, dice, ...rest) =>
      /\d/.test(value) ? code(value, dice, ...rest) : inCaseOf(value, inventedWord(value, dice)),
  ],
]);

/** A made-up value in the script, case and shape of a real one, or nothing where none would be safe. */
export const invent = (value: string, { type, label }: Kind, dice: Dice, familiar: boolean): string | undefined =>
  (INVENTORS.get(type) ?? code)(value, dice, familiar, label);
