import de from "../../../rules/labels/de.json" with { type: "json" };
import en from "../../../rules/labels/en.json" with { type: "json" };
import es from "../../../rules/labels/es.json" with { type: "json" };
import fr from "../../../rules/labels/fr.json" with { type: "json" };
import it from "../../../rules/labels/it.json" with { type: "json" };
import pt from "../../../rules/labels/pt.json" with { type: "json" };
import zh from "../../../rules/labels/zh.json" with { type: "json" };

/** One language's share of the table of labels. All words are in lower case. */
interface LabelPack {
  /** How keys, labels and headers end, by the kind of value that they hold. Spaces are optional in the key. */
  labels: Record<string, string[]>;
  /** What may stand for the `#` that ends a label. It may also be left out. */
  numberWords?: string[];
  roles?: string[];
  ownQualifiers?: string[];
  notPersonal?: string[];
  personKeys?: string[];
  thingKeys?: string[];
}

const PACKS: LabelPack[] = [en, zh, de, es, fr, it, pt];

export const wordSet = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));
const inAllPacks = (list: Exclude<keyof LabelPack, "labels">): ReadonlySet<string> =>
  new Set(PACKS.flatMap((pack) => pack[list] ?? []));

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
        .toLowerCase()
        .match(/[a-z\u00df-\u00ff]+|[\u4e00-\u9fff]+/g) ?? []);
