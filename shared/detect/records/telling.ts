import { hasDigits } from "../identifiers/numbers.ts";
import { isEverydayWord, isNobodysName } from "../known/everyday.ts";
import { fold } from "../languages/fold.ts";
import { streetWord } from "../languages/phrases.ts";
import { isExpression } from "../secrets/code.ts";
import { endsInChosenNumber, isGenerated, isScrambled } from "../secrets/words.ts";

/** Words with capitals, perhaps after a particle. */
const WRITTEN_AS_NAME = /^(?:[a-z]{2,3} ){0,2}\p{Lu}['’\p{Ll}]/u;
/** A word of a sentence, or the hump of an identifier such as `DisplayText`. */
const NOT_IN_NAME =
  / (?!(?:d[aeiou]s?|de[lnr]|van|von|l[ae]|bin|al|y|e) )\p{Ll}|(?<!\b(?:Ma?c|D[eiu]|L[ae]))(?<=[a-z])[A-Z]/u;
/** `Tulip42!`, `Blue-Heron-17`, or a long run of hexadecimal digits. */
const CHOSEN_OR_HEX =
  /^[A-Z][a-z]{2}[A-Za-z-]{0,32}\d{2,4}[!?#*]$|^(?:[A-Z][a-z]{2,}-?){1,3}(?:-\d\d|\d{4})$|^[\da-f]{24,}$/;
const WITH_SYMBOLS = /^(?=.*[a-z])(?=.*[A-Z])(?=.*\d).+[!#$%&*+=?@^~].{1,64}$/;

const capitalisedIn = (value: string): string[] => value.match(/\p{Lu}\p{L}+/gu) ?? [];
/** `Vrirrath 12`, `Calle Mayor 3` and `Flat 4`, but not `Line 2` or `RFC 4632`. */
const isStreetFirst = (value: string): boolean =>
  /^\p{Lu}.{2,40} \d/u.test(value) &&
  (/^(?:Flat|Apt|Apartment|Suite|Unit)\b/.test(value) ||
    streetWord().test(fold(value)) ||
    capitalisedIn(value).some((word) => /\p{Ll}/u.test(word) && !isEverydayWord(word)));
const isLongNumber = (value: string): boolean => hasDigits(value, 7, 34) && !/(?:\.\d+){5}|[a-z]{4}/.test(value);
const isSecretLike = (value: string): boolean =>
  value.length >= 8 &&
  !/\s|[A-Z]{3}_(?:[A-Z]{3}|[a-z]{3})|\w\|\w+[|)]|\(\?:|[#$]\{\w+[[.}]|:$/.test(value) &&
  (CHOSEN_OR_HEX.test(value) ||
    endsInChosenNumber(value) ||
    isGenerated(value) ||
    ((isScrambled(value) || WITH_SYMBOLS.test(value)) && /\d/.test(value) && !isExpression(value)));

const TELLS: Record<string, (value: string) => boolean> = {
  person: (value) =>
    WRITTEN_AS_NAME.test(value) && !NOT_IN_NAME.test(value) && !capitalisedIn(value).every(isNobodysName),
  address: (value) => /^(?:\p{Lu}\S* ){0,4}\d[^ ]*,? (?:\d|\p{Lu}|rue )/u.test(value) || isStreetFirst(value),
  birth_date: (value) => /(?:19|20)\d\d/.test(value) && value.length >= 8,
  phone: isLongNumber,
  national_id: isLongNumber,
  bank_account: isLongNumber,
  card: isLongNumber,
  iban: isLongNumber,
  secret: isSecretLike,
};

/**
 * Whether a value that may be of this type also looks it. This is asked where no known syntax ties the value to its
 * label, so that `Varga` counts near `last_name`, and `Unknown` does not.
 */
export const isTelling = (type: string, value: string): boolean => TELLS[type]?.(value) ?? false;
