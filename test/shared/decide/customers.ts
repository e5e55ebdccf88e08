import type { Segment } from "../../../shared/read/types.ts";

const SYLLABLES = "ba de ki lo mu na pe ri so tu va we xi yo zu cha fen gor hal jin".split(" ");
const STREET_KINDS = ["Street", "Road", "Avenue", "Lane"];

function wordOf(number: number, length: number): string {
  const word = Array.from({ length }, (_, place) => SYLLABLES[Math.floor(number / 20 ** place) % 20]).join("");
  return word[0].toUpperCase() + word.slice(1);
}

/** Everyone has a surname, an email, a phone and a street of their own. Given names, towns and postcodes repeat. */
export function customer(number: number) {
  const [first, last] = [wordOf((number * 7) % 2000, 3), wordOf(number, 4)];
  const street = `${1 + (number % 997)} ${wordOf(number * 13, 3)} ${STREET_KINDS[number % 4]}`;
  return {
    name: `${first} ${last}`,
    email: `${first}.${last}@mail${number % 50}.example`.toLowerCase(),
    phone: `+1 415 ${200 + Math.floor(number / 10_000)} ${`${number % 10_000}`.padStart(4, "0")}`,
    address: `${street}, ${wordOf(number % 3000, 3)}ton, OR ${90_000 + (number % 9000)}`,
  };
}

const TYPES = { name: "person", email: "email", phone: "phone", address: "address" };

/** A table of customers as it is once it has been read and scanned. */
export const customerSegments = (count: number): Segment[] =>
  Array.from({ length: count }, (_, number) => customer(number)).flatMap((row) =>
    Object.entries(row).flatMap(([field, text]): Segment[] => [
      { text: field, findings: [], isKey: true },
      {
        text,
        field,
        findings: [{ start: 0, end: text.length, type: TYPES[field as "name"], rule: "field", confidence: 1 }],
      },
    ]),
  );
