import type { Random } from "../train/random.ts";

export interface Table {
  labels: string[];
  rows: string[][];
  /** For each column that must be hidden, the name of its kind of value. */
  kinds: (string | undefined)[];
}

type Column = [kind: string | undefined, labels: string[], value: (random: Random) => string];

const DIGITS = "0123456789";
const LETTERS = "abcdefghijkmnopqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ";
const chars = (random: Random, from: string, count: number): string =>
  Array.from({ length: count }, () => random.pick([...from])).join("");
const digits = (random: Random, count: number): string => `${2 + random.below(7)}${chars(random, DIGITS, count - 1)}`;
const upTo = (random: Random, most: number): string => String(1 + random.below(most)).padStart(2, "0");
/** No list of names has it, so only its label can give it away. */
const invented = (random: Random): string =>
  random.pick(["Br", "Dv", "K", "Tz", "Ol", "Vr"]) +
  random.pick(["andu", "esko", "irra", "omba", "ulve"]) +
  random.pick(["lik", "th", "nen", "sz"]);
const either =
  (...makers: Column[2][]): Column[2] =>
  (random) =>
    random.pick(makers)(random);
const oneOf =
  (...values: string[]): Column[2] =>
  (random) =>
    random.pick(values);
const password =
  (symbols: string): Column[2] =>
  (random) =>
    chars(random, LETTERS, 1) +
    random
      .shuffle([...chars(random, LETTERS, 7 + random.below(6)), ...digits(random, 2), ...chars(random, symbols, 2)])
      .join("") +
    chars(random, LETTERS, 1);
const isoDate: Column[2] = (random) => `${1950 + random.below(50)}-${upTo(random, 12)}-${upTo(random, 28)}`;

const PLAIN: Column[] = [
  [undefined, ["status"], oneOf("active", "paused", "in review")],
  [undefined, ["plan"], oneOf("Gold", "Basic")],
  [undefined, ["visits"], (random) => String(random.below(90))],
];

export const COLUMNS: Column[] = [
  ["surname", ["last name", "surname"], either(invented, oneOf("O'Dwyer", "Müllerová", "Stone", "McTavish"))],
  ["given name", ["first name"], either(invented, oneOf("Hope", "Zoë", "Anne-Laure"))],
  ["full name", ["full name", "customer name"], (random) => `${invented(random)} ${invented(random)}`],
  [
    "national id",
    ["ssn", "tax id"],
    either(
      (random) => digits(random, 9),
      (random) => `${digits(random, 3)}-${digits(random, 2)}-${digits(random, 4)}`,
    ),
  ],
  ["passport", ["passport number"], (random) => `X${digits(random, 7)}`],
  [
    "birth date",
    ["dob", "date of birth"],
    either(isoDate, (random) => `${upTo(random, 12)}/${upTo(random, 28)}/19${digits(random, 2)}`),
  ],
  [
    "phone",
    ["phone", "mobile number"],
    either(
      (random) => digits(random, 10),
      (random) => `0${digits(random, 2)} ${digits(random, 7)}`,
    ),
  ],
  ["account", ["account number"], (random) => digits(random, 8)],
  [
    "address",
    ["address", "street"],
    (random) => `${digits(random, 2)} ${invented(random)} ${random.pick(["Road", "Wynd", "Close"])}`,
  ],
  [
    "password",
    ["password", "db password"],
    either(password("!#%*-_@^"), password("<>()[]&$+="), (random) => `${invented(random)}${digits(random, 2)}!`),
  ],
  ["token", ["api key", "access token"], (random) => chars(random, "abcdef0123456789", 28) + digits(random, 4)],
  ["email", ["email"], (random) => `${invented(random).toLowerCase()}@${invented(random).toLowerCase()}.org`],
];

/** Other labels and values, for the held-out layouts. */
export const HELD_OUT_COLUMNS: Column[] = [
  [
    "surname",
    ["customer last name", "lname"],
    either(invented, oneOf("N'Diaye", "Łukasiewicz", "de la Cruz", "Young")),
  ],
  ["given name", ["forename", "preferred name"], either(invented, oneOf("Dawn", "Joaquín", "Jean-Luc"))],
  [
    "full name",
    ["employee name", "cardholder"],
    (random) => `${invented(random)} ${invented(random)}-${invented(random)}`,
  ],
  ["national id", ["employee ssn", "passport no", "nhs number"], (random) => digits(random, 9 + random.below(2))],
  [
    "birth date",
    ["birthdate", "patient dob"],
    either(isoDate, (random) => `${upTo(random, 28)} Mar 19${digits(random, 2)}`),
  ],
  [
    "phone",
    ["work phone", "cell phone", "fax"],
    either(
      (random) => `${digits(random, 3)}.${digits(random, 3)}.${digits(random, 4)}`,
      (random) => `+49 ${digits(random, 2)} ${digits(random, 7)}`,
    ),
  ],
  ["account", ["acct no", "bank account number"], (random) => `00${digits(random, 8)}`],
  [
    "address",
    ["shipping address", "mailing address"],
    (random) => `Flat ${digits(random, 1)}, ${digits(random, 2)} ${invented(random)} Close`,
  ],
  [
    "password",
    ["smtp password", "user pwd", "new password"],
    either(
      password("!@#$%^&*"),
      password("-_+=?~"),
      (random) => `${invented(random)}-${invented(random)}-${digits(random, 2)}`,
    ),
  ],
  ["token", ["auth token", "secret key"], (random) => chars(random, `${LETTERS}${DIGITS}-_`, 30) + digits(random, 3)],
];

const capital = (word: string): string => word[0].toUpperCase() + word.slice(1);
const STYLES: ((words: string[]) => string)[] = [
  (words) => words.join("_"),
  (words) => words.join("_"),
  (words) => words.join("_").toUpperCase(),
  ([first, ...rest]) => first + rest.map(capital).join(""),
  (words) => words.map(capital).join(" "),
];

/** A few columns in any order, labelled in one style, perhaps after an id. */
export function randomTable(random: Random, from: Column[]): Table {
  const chosen = random.shuffle([
    ...random.shuffle([...from]).slice(0, 2 + random.below(3)),
    ...PLAIN.filter(() => random.chance(0.3)),
  ]);
  let id = 0;
  if (random.chance(0.5)) chosen.unshift([undefined, ["id"], () => String(++id)]);
  const style = random.pick(STYLES);
  return {
    labels: chosen.map(([, labels]) => style(random.pick(labels).split(" "))),
    rows: Array.from({ length: 1 + random.below(3) }, () => chosen.map(([, , value]) => value(random))),
    kinds: chosen.map(([kind]) => kind),
  };
}

export const recordsOf = ({ labels, rows }: Table): Record<string, string>[] =>
  rows.map((row) => Object.fromEntries(labels.map((label, at) => [label, row[at]])));
