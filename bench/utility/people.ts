import { createHash } from "node:crypto";

export interface Person {
  first: string;
  last: string;
  name: string;
  title: string;
  email: string;
  phone: string;
  street: string;
  town: string;
  postcode: string;
  address: string;
  /** As a person would write it. */
  born: string;
  bornIso: string;
}

const list = (text: string): string[] => text.split(", ");

const WOMEN = list("Maria, Priya, Hannah, Aisha, Chloe, Ingrid, Yuki, Elena, Fatima, Laura, Naomi, Sofia, Rachel, Mei");
const MEN = list("Thomas, Carlos, Ahmed, Daniel, Kenji, Lukas, Samuel, Rahul, Oliver, Dmitri, Kwame, Pierre, Brian");
const SURNAMES = list(
  "Garcia, Becker, Kowalski, Okafor, Nguyen, Patel, Lindqvist, Rossi, Tanaka, Haddad, Sullivan, Novak, Fernandez, " +
    "Petrov, Dubois, Jensen, Mensah, Chen, Whitaker, Sharma, Moreau, Silva, Henderson, Yilmaz, Kaplan, McAllister",
);
const STREETS = list(
  "Maple Avenue, Harbor Road, Juniper Lane, Kingsley Street, Orchard Drive, Willow Court, Station Road, Alder Way",
);
/** A town, its postcode, and what stands between the two. */
const PLACES = [
  ["Portland", "97205", ", OR "],
  ["Denver", "80203", ", CO "],
  ["Austin", "78704", ", TX "],
  ["Madison", "53703", ", WI "],
  ["Tucson", "85719", ", AZ "],
  ["Leeds", "LS6 2QT", " "],
  ["Bristol", "BS8 4HN", " "],
  ["Norwich", "NR2 3PL", " "],
];
const DOMAINS = list("gmail.com, outlook.com, yahoo.com, fastmail.com, proton.me, icloud.com");
const AREA_CODES = list("415, 212, 312, 617, 206, 303, 512, 404");
const DAY_MS = 86_400_000;

/** Choices that are the same for the same seed, on every machine. */
export class Dice {
  #count = 0;

  constructor(readonly seed: string) {}

  below(limit: number): number {
    return (
      createHash("sha256")
        .update(`${this.seed} ${this.#count++}`)
        .digest()
        .readUInt32BE() % limit
    );
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  shuffled<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.map(() => left.splice(this.below(left.length), 1)[0]);
  }
}

/** Up to 26 people who share no first name or surname. */
export function inventPeople(dice: Dice, count: number): Person[] {
  const [firsts, lasts, streets, places] = [
    dice.shuffled([...WOMEN, ...MEN]),
    dice.shuffled(SURNAMES),
    dice.shuffled(STREETS),
    dice.shuffled(PLACES),
  ];
  return firsts.slice(0, count).map((first, index) => {
    const last = lasts[index];
    const mailbox = dice.pick([`${first}.${last}`, `${first[0]}${last}${10 + dice.below(90)}`, `${last}_${first}`]);
    // 555-0100 to 555-0199 are kept for fiction.
    const [area, line] = [dice.pick(AREA_CODES), `0${100 + dice.below(100)}`];
    const street = `${2 + dice.below(900)} ${streets[index % streets.length]}`;
    const [town, postcode, between] = places[index % places.length];
    const born = new Date(Date.UTC(1955, 0, 1) + dice.below(16_000) * DAY_MS);
    return {
      first,
      last,
      name: `${first} ${last}`,
      title: WOMEN.includes(first) ? "Ms" : "Mr",
      email: `${mailbox.toLowerCase()}@${dice.pick(DOMAINS)}`,
      phone: dice.pick([`(${area}) 555-${line}`, `${area}-555-${line}`, `+1 ${area} 555 ${line}`]),
      street,
      town,
      postcode,
      address: `${street}, ${town}${between}${postcode}`,
      born: born.toLocaleDateString(dice.pick(["en-US", "en-GB"]), { dateStyle: "long", timeZone: "UTC" }),
      bornIso: born.toISOString().slice(0, 10),
    };
  });
}

/** What must not reach a provider: each value, or each part of one that has parts. */
export function partsOf({ first, last, email, phone, street, town, postcode, born }: Person): string[] {
  return [
    first,
    last,
    email.split("@")[0],
    phone.replace("+1 ", ""),
    street.replace(/^\d+ /, ""),
    town,
    postcode,
    born,
  ];
}
