import de from "../../../rules/languages/de.json" with { type: "json" };
import en from "../../../rules/languages/en.json" with { type: "json" };
import es from "../../../rules/languages/es.json" with { type: "json" };
import fr from "../../../rules/languages/fr.json" with { type: "json" };
import it from "../../../rules/languages/it.json" with { type: "json" };
import ja from "../../../rules/languages/ja.json" with { type: "json" };
import ko from "../../../rules/languages/ko.json" with { type: "json" };
import nl from "../../../rules/languages/nl.json" with { type: "json" };
import pl from "../../../rules/languages/pl.json" with { type: "json" };
import pt from "../../../rules/languages/pt.json" with { type: "json" };
import ru from "../../../rules/languages/ru.json" with { type: "json" };
import zh from "../../../rules/languages/zh.json" with { type: "json" };
import type { AskedKind } from "../types.ts";

export type CueType =
  | "subject"
  | "person"
  | "birth_date"
  | "phone"
  | "national_id"
  | "secret"
  | "income"
  | "health"
  | "religion"
  | "sexuality"
  | "politics";

export type Phrase =
  | "phone"
  | "otherNumber"
  | "otherDate"
  | "street"
  | "equals"
  | "someone"
  | "vagueIncome"
  | "period"
  | "numberWord"
  | "barePay"
  | "afterPay"
  | "payLink"
  | "relative"
  | "claim"
  | "claimOfNamed"
  | "claimAfter"
  | "fragment"
  | "shortCue"
  | "pairedLabel"
  | "signOff"
  | "saintsPlace"
  | "detail"
  | "detailAfter"
  | "otherSense"
  | "denial"
  | "affiliation"
  | "affiliationAfter"
  | "remark"
  | "filler"
  | "unless"
  | "request"
  | "offer"
  | "beforeAnswer"
  | "afterAnswer"
  | "noAnswer";

export interface NumberForm {
  id: string;
  type: string;
  pattern: string;
  check?: string;
  /** For a form that other numbers share: it counts only right after a name or an address, or `amid` these letters. */
  afterName?: boolean;
  amid?: string;
}

/** All that the rules know of one language. docs/languages.md explains each part. */
export interface LanguagePack {
  /** How keys, labels and headers end, by the kind of value that they hold. Spaces are optional in the key. */
  labels: Record<string, string[]>;
  /** What may stand for the `#` that ends a label. It may also be left out. */
  numberWords?: string[];
  roles?: string[];
  ownQualifiers?: string[];
  notPersonal?: string[];
  personKeys?: string[];
  thingKeys?: string[];
  /** Words around which a sentence is read. A last `*` stands for any ending, and a `~` ends the cue before words that must follow. */
  cues?: Partial<Record<CueType, string[]>>;
  /** Regular expressions for the words around a cue. In each, `{relative}` stands for the phrase of that name. */
  phrases?: Partial<Record<Phrase, string>>;
  /** Regular expressions for the ways to ask for a value without its label. */
  questions?: Partial<Record<AskedKind, string>>;
  /** Numbers that need no cue, since nothing else is written so. */
  forms?: NumberForm[];
  idChecks?: string[];
  /** Each month as a date has it, then its other spellings. */
  months?: string[];
  /** With D for the day, M for the month's name, N for its number and Y for the year. */
  dateLayout?: string;
  /** For a language whose statements are built-in rules: where one about a named person may start, after the name or `before` it. */
  predicates?: { pronoun: string; start: string; before?: boolean }[];
  /** Which names take `nameEndings`. */
  inflectedNames?: string;
  nameEndings?: string[];
}

export const LANGUAGES: Record<string, LanguagePack> = { en, zh, de, es, fr, it, pt, nl, pl, ru, ja, ko };

export const PACKS: LanguagePack[] = Object.values(LANGUAGES);
