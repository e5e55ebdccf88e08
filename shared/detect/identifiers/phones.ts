import { isPossiblePhoneNumber, isValidPhoneNumber } from "libphonenumber-js/min";
import { digitsOf, hasDigits, isCalendar, isWholeNumber } from "./numbers.ts";

const FEWEST_DIGITS = 7;
const MOST_DIGITS = 15;
const DECIMAL = /^\+?\d+\.\d{1,8}$/;
/** Epoch seconds and the limits of 32-bit integers. */
const MACHINE_NUMBER = /^(?:1[4-9]\d{8}|214748364\d|429496729\d)$/;
/** No such numbers exist, but people write them in trials and expect them hidden. */
const SHORTENED_US = /^\+1(?:[ -]?555[ -]?\d{4}|2\d{8})$/;
const EXTENSION = /(?: ?x|,? ext[a-z.]* ?)\d+$/i;
const THOUSANDS = /^\d{1,3}(?: \d{3})* 000$|^\d+0{5}$|^\d+00-\d+00$/;

/** An unrelated number may follow a phone number and be matched with it, so every run of leading groups is tried. */
export function isInternationalPhone(value: string): boolean {
  if (DECIMAL.test(value)) return false;
  if (SHORTENED_US.test(value)) return true;
  const isCertain = value.startsWith("00") ? isValidPhoneNumber : isPossiblePhoneNumber;
  let digits = "";
  return value
    .replace(/^00|\(0\)/, "")
    .split(/\D+/)
    .some((group) => {
      digits += group;
      return digits.length > FEWEST_DIGITS && digits.length <= MOST_DIGITS && isCertain(`+${digits}`);
    });
}

export function isUsPhone(written: string): boolean {
  const value = written.replace(EXTENSION, "");
  return /^(?:(?:(?:00)?1)?\d{3})?\d{7}$/.test(digitsOf(value)) && /\d{4}$/.test(value);
}

export function isAssignedUsPhone(value: string): boolean {
  if (!isUsPhone(value) || /(?:00|1024|2048|4096)$/.test(value)) return false;
  return value.includes("555 ") || isValidPhoneNumber(value, "US");
}

const MEBIBYTE = 2 ** 20;

/** Memory sizes from 13 to 18 GiB have eleven digits too. */
export const isChineseMobile = (value: string): boolean =>
  isWholeNumber(value) && Number(value) % (16 * MEBIBYTE) !== 0;

/** Zeros in a row of pairs mark a dump of bytes. */
export const isFrenchPhone = (value: string): boolean => value.length === 14 && !/0\d.0\d/.test(value);

export const isLabelledPhone = (value: string): boolean =>
  hasDigits(value, FEWEST_DIGITS, MOST_DIGITS + 5) && !isCalendar(value) && !DECIMAL.test(value);

/** With no label to rely on, seven or eight digits must be grouped the way local numbers are. */
export function isNationalPhone(value: string): boolean {
  if (!isLabelledPhone(value) || /[.:=a-z]/i.test(value) || MACHINE_NUMBER.test(value) || THOUSANDS.test(value))
    return false;
  return hasDigits(value, 9, 13) || /^\d{3,4}-\d{4}$/.test(value);
}
