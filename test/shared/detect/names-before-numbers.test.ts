import { expect, test } from "vitest";
import { createDetector } from "../../../shared/detect/detector.ts";

const detector = createDetector();
const valuesOf = (text: string, wanted: string) =>
  detector
    .scan(text)
    .filter(({ type }) => type === wanted)
    .map(({ start, end }) => text.slice(start, end));

const SENTENCES = [
  ["Anna Kowalska", "Dzień dobry, NAME NUMBER, proszę o zwrot"],
  ["Jan Kowalski", "NAME NUMBER złożył reklamację"],
  ["Giulia Conti", "NAME NUMBER ha fatto reclamo"],
  ["Claire Moreau", "NAME NUMBER, merci de rappeler"],
  ["Rita Pereira", "Bom dia, NAME NUMBER"],
  ["Lucía Navarro", "NAME NUMBER presentó una queja"],
];

test.each([
  "17.09.1992",
  "2024-03-12",
  "12/03/24",
  "12/03",
  "3 mai 2024",
  "10:32",
  "14h30",
  "1.250,00",
  "45.00",
  "120 €",
  "601 234 567",
  "06 12 34 56 78",
  "48213",
])("a name before %s is no street", (number) => {
  for (const [name, sentence] of SENTENCES) {
    const text = sentence.replace("NAME", name).replace("NUMBER", number);
    expect([valuesOf(text, "person"), valuesOf(text, "address")], text).toEqual([[name], []]);
  }
});

test.each([
  "ul. Długa 12/3, 00-238 Warszawa",
  "Hauptstraße 12-14, 10115 Berlin",
  "Storgatan 12 114 55 Stockholm",
  "742 Evergreen Terrace\nSpringfield Illinois 62704",
  "Via Giuseppe Verdi 12, 20121 Milano",
])("%s keeps its numbers, and takes in no date", (address) => {
  expect(valuesOf(address, "address")).toEqual([address]);
  expect(valuesOf(`${address} 12.03.2024`, "address")).toEqual([address]);
});

test.each(["Ship to Austin Texas 78701 please", "Santa Clara 95054"])("the town in %s is nobody's name", (text) => {
  expect(valuesOf(text, "person")).toEqual([]);
});
