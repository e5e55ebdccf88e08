import fc from "fast-check";
import { expect, test } from "vitest";
import { createDetector } from "../../../shared/detect/detector.ts";
import { compileWordLists } from "../../../shared/detect/exact-values.ts";
import { Spelling } from "../../../shared/patterns/spelling.ts";
import { cut, cuttings } from "../patterns/naive-matcher.ts";

const searchOf = (words) => compileWordLists([{ id: "list", type: "client", words }])[0].of(() => true)[0].literals;

function streamed(search, pieces) {
  const matches = [];
  for (const piece of pieces) {
    const [released, known] = [search.held, matches.length];
    search.push(piece, false, matches);
    expect(matches.slice(known).filter(({ start }) => start < released)).toEqual([]);
  }
  search.push("", true, matches);
  return matches;
}

test.each([
  ["orlin freight", "Orlin\r\n    Freight"],
  ["orlin freight", "orlin  freight"],
  ["orlin freight", "orlin\u00a0freight"],
  ["Café Müller", "cafe\u0301 mu\u0308ller"],
  ["O'Dwyer", "o’dwyer"],
  ["Việt Tín", "Viê\u0323t Ti\u0301n"],
  ["한빛", "한빛".normalize("NFD")],
  ["がっこう", "がっこう".normalize("NFD")],
  ["İzmir Liman", "I\u0307zmir liman"],
  ["ΟΔΟΣ", "οδος"],
  ["Hale-Brandt", "Hale\u2011Brandt"],
])("%j and %j find each other, whole and streamed", (one, other) => {
  for (const [entry, written] of [
    [one, other],
    [other, one],
  ]) {
    const [search, text] = [searchOf([entry]), `see ${written}.`];
    const expected = [{ index: 0, start: 4, end: text.length - 1 }];
    expect(search.find(text)).toEqual(expected);
    expect(streamed(search.stream(), [...text])).toEqual(expected);
  }
});

test.each([
  ["cafe", "cafe\u0301"],
  ["ano", "año"],
  ["orlin freight", "orlinfreight"],
  ["가", "각".normalize("NFD")],
])("%j does not find %j", (entry, text) => {
  expect(searchOf([entry]).find(text)).toEqual([]);
});

test("no two different characters share a value", () => {
  const spelling = new Spelling(false);
  const seen = new Map();
  const clashes = [];
  for (let unit = 0; unit < 0x10000; unit++) {
    const char = String.fromCharCode(unit).normalize("NFD");
    spelling.learn(unit);
    const other = seen.get(spelling.values[unit]) ?? char;
    seen.set(spelling.values[unit], other);
    if ([...other].sort().join() !== [...char].sort().join() && !/[\s'"-]/.test(other)) clashes.push(other + char);
  }
  expect(clashes).toEqual([]);
});

test("agrees with a naive search, however the text is cut", () => {
  const textOf = (maxLength) =>
    fc.string({ unit: fc.constantFrom(..."aabB中- "), minLength: 1, maxLength, size: "max" });
  const words = fc.array(
    textOf(5).map((word) => word.trim() || "a"),
    { minLength: 1 },
  );
  const plain = (text) => text.toLowerCase().replace(/ +/g, " ");
  const property = fc.property(words, textOf(60), cuttings, (entries, text, lengths) => {
    const isEdge = (at) => at === 0 || !/^[ab]{2}$/i.test(text.slice(at - 1, at + 1));
    const offsets = [...Array(text.length + 1).keys()].filter(isEdge);
    const expected = offsets.flatMap((end) => {
      const start = offsets.find((at) => at < end && entries.map(plain).includes(plain(text.slice(at, end))));
      return start === undefined ? [] : { index: 0, start, end };
    });
    expect(searchOf(entries).find(text)).toEqual(expected);
    expect(streamed(searchOf(entries).stream(), cut(text, lengths))).toEqual(expected);
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});

test("a stream finds the lists of its types, though another list has the same word", () => {
  const detector = createDetector({
    wordLists: [
      { id: "clients", type: "client", words: ["heron", "grey heron"] },
      { id: "projects", type: "project", words: ["heron"] },
    ],
  });
  const stream = detector.stream(new Set(["project"]));
  const findings = [...stream.push("a grey heron").findings, ...stream.end().findings];
  expect(findings).toMatchObject([{ rule: "projects", start: 7, end: 12 }]);
});
