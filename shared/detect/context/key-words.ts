import { PACKS } from "../languages/packs.ts";

type WordList = "roles" | "ownQualifiers" | "notPersonal" | "personKeys" | "thingKeys";

export const wordSet = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));
const inAllPacks = (list: WordList): ReadonlySet<string> => new Set(PACKS.flatMap((pack) => pack[list] ?? []));

const spellings = (label: string, numberWords: string[]): string[] =>
  label.endsWith(" #") ? [label.slice(0, -2), ...numberWords.map((word) => label.replace("#", word))] : [label];

export const KEY_PHRASES: [kind: string, phrases: string[]][] = PACKS.flatMap(({ labels, numberWords = [] }) =>
  Object.entries(labels).map(([kind, list]): [string, string[]] => [
    kind,
    list.flatMap((label) => spellings(label, numberWords)),
  ]),
);

/** Words for a person, which make `name` theirs: `patient_name`, {"patient": {"name": …}}. */
export const ROLES = inAllPacks("roles");
/** Other words that leave an ambiguous key personal: `home_address`, but not `memory_address`. */
export const OWN_QUALIFIERS = inAllPacks("ownQualifiers");
/** Words that turn any key into a flag, a statistic or something of a firm's. */
export const NOT_PERSONAL = inAllPacks("notPersonal");
/** Keys that only a person's record has, beyond those whose own kind says so. */
export const PERSON_KEYS = inAllPacks("personKeys");
/** Keys that mark the record of a product, a firm, a file or a tool. */
export const THING_KEYS = inAllPacks("thingKeys");

/** `billingAddress2`, `billing_address` and `Billing Address (home)` all read `billing`, `address`. */
export const wordsOf = (key: string): string[] =>
  /^[A-Z]?[a-z]+$/.test(key)
    ? [key.toLowerCase()]
    : (key
        .replace(/ [(（][^()（）]{0,20}[)）]|['’]s\b/g, "")
        .replace(/(?<=^[\u4e00-\u9fff])[ \u3000]+(?=[\u4e00-\u9fff]$)/, "")
        .replace(/([a-z])([A-Z])/g, "$1 $2")
        .replace(/(?<=[가-힣]) (?=[가-힣])/g, "")
        .toLowerCase()
        .match(/[a-z\u00df-\u017f\u0430-\u045f]+|[\u3041-\u30ff\u4e00-\u9fff가-힣]+/g) ?? []);
