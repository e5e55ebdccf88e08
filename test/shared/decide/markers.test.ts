import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { MarkerSpotter } from "../../../shared/reply/spotters.ts";
import { placeholdersIn } from "../../support/fakes.ts";
import { cuts, cutUp, SEEDED, textOf } from "../support.ts";
import { sessionOf } from "./support.ts";

const session = sessionOf({ actions: { phone: "substitute", address: "substitute" } });
const sent = await session.send({
  full_name: "Odile Varga",
  emails: ["petra@ashgrove.example", "Petra@Ashgrove.example"],
  phone: "+1 415 555 0132",
  address: "41 Alder Road, Fairview, OR 97024",
});
const [first, last, id, marked] = placeholdersIn(JSON.stringify(sent)).map((each) =>
  each.replace(/^\[[A-Z_]+_|\]$/g, ""),
);
const LABELS = new Set(["EMAIL", "PERSON", "PHONE"]);
const EMAIL = "petra@ashgrove.example";

const RESPELLINGS = [
  [`[EMAIL ${id}]`, EMAIL],
  [`[Email: ${id}]`, EMAIL],
  [`[CORREO_${id}]`, EMAIL],
  [`[邮箱_${id}]`, EMAIL],
  [`【EMAIL_${id}】`, EMAIL],
  [`\\[EMAIL\\_${id}\\]`, EMAIL],
  [`email_${id}`, EMAIL],
  [`CORREO_${id}`, EMAIL],
  [`[${id}]`, EMAIL],
  [id, EMAIL],
  [`${id}@gmail.com`, EMAIL],
  [`[EMAIL_${id}]@jump.example`, `${EMAIL}@jump.example`],
  [`[EMAIL_${id}]@example.com`, EMAIL],
  [`//[EMAIL_${id}]@example.com`, `//${EMAIL}@example.com`],
  [`[First Name ${first}]`, "Odile"],
  [id.toUpperCase(), EMAIL],
  [`[EMAIL_${marked}]`, "Petra@Ashgrove.example"],
  [`[EMAIL-${marked.replace("_", "-")}]`, "Petra@Ashgrove.example"],
  [`EMAIL_${marked}`, "Petra@Ashgrove.example"],
  [`FirstName_${first}`, "Odile"],
  [`FIRST_NAME_${first}s`, "Odiles"],
  [`[FIRST_NAME_${first} SURNAME_${last}]`, "Odile Varga"],
  [`[Write to FIRST_NAME_${first}]`, "[Write to Odile]"],
  [`OLD_FIRST_NAME_${first}.txt`, "OLD_Odile.txt"],
  [`report_${first}.txt`, "report_Odile.txt"],
  [`%5BFIRST_NAME_${first}%5D`, "Odile"],
  [`C:\\Users\\[FIRST_NAME_${first}]`, "C:\\Users\\Odile"],
];

const spot = (pieces: string[]) => {
  const spotter = new MarkerSpotter(LABELS, session.values);
  return [...pieces.flatMap((piece) => spotter.push(piece, false).markers), ...spotter.push("", true).markers];
};

describe("a placeholder", () => {
  it.each(RESPELLINGS)("is restored from its respelling %#", (written, restored) => {
    expect(session.restore(`See ${written} now`)).toBe(`See ${restored} now`);
  });

  it("is not seen in what merely looks like one", () => {
    expect(spot([`a1b2c3d4 [see a1b2c3d4] user_a1b2c3d4 x${id} ${id}9 EMAIL_TEMPLATE`])).toEqual([]);
  });

  it("is found, as a stand-in is, however the text is cut", () => {
    const fragments = [first, "FIRST_", "name_", "%20", "\\n", "_7k", "s", sent.phone, sent.address];
    fc.assert(
      fc.property(textOf(...RESPELLINGS.map(([written]) => written), ...fragments), cuts, (text, sizes) => {
        expect(spot(cutUp(text, sizes))).toEqual(spot([text]));
      }),
      { ...SEEDED, numRuns: 1500 },
    );
  });

  it.each(["Thank you, and goodbye", "Read [the guide to all of this", "x = items[0]"])(
    "does not hold back %j",
    (text) => {
      expect(new MarkerSpotter(LABELS, session.values).push(text, false).settled).toBe(text.length);
    },
  );
});
