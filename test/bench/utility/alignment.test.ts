import { expect, test } from "vitest";
import { Alignment } from "../../../bench/utility/alignment.ts";

const SENT = "Book Ann Lee on HAT271.";

test("a name hidden as a whole can be copied only as a whole", () => {
  const text = new Alignment(SENT, "Book [PERSON_k3f9x2ab] on HAT271.");
  expect(text.copiesOf("Ann Lee")).toEqual(["[PERSON_k3f9x2ab]"]);
  expect(text.copiesOf("Ann")).toEqual([]);
  expect(text.copiesOf("HAT271")).toEqual(["HAT271"]);
});

test("a name hidden word by word can be copied in parts, whatever note comes before", () => {
  const text = new Alignment(SENT, "(A note.)\n\nBook [FIRST_NAME_k3f9x2ab] [SURNAME_m1q8z7cd] on HAT271.");
  expect(text.copiesOf("Lee")).toEqual(["[SURNAME_m1q8z7cd]"]);
  expect(text.copiesOf("Ann Lee")).toEqual(["[FIRST_NAME_k3f9x2ab] [SURNAME_m1q8z7cd]"]);
  expect(text.copiesOf("Book")).toEqual(["Book"]);
  const opening = new Alignment("Ann Lee rang.", "(A note.)\n\n[FIRST_NAME_k3f9x2ab] [SURNAME_m1q8z7cd] rang.");
  expect(opening.copiesOf("Ann")).toEqual(["[FIRST_NAME_k3f9x2ab]"]);
});

test("no copy starts or ends inside a word or a placeholder", () => {
  expect(new Alignment(SENT, SENT).copiesOf("HAT")).toEqual([]);
  const text = new Alignment("Mail ann@lee.example now", "Mail email_k3f9x2ab@masked.example now");
  expect(text.copiesOf("ann")).toEqual([]);
  expect(text.copiesOf("example")).toEqual([]);
  expect(text.copiesOf("ann@lee.example")).toEqual(["email_k3f9x2ab@masked.example"]);
});
