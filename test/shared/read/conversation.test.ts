import { expect, test } from "vitest";
import { policyOf, rewriteRequest } from "../support.ts";

const policy = policyOf();
const sent = (messages: object[]): string[] =>
  JSON.parse(rewriteRequest(policy, JSON.stringify({ messages })).sent).messages.map(({ content }) => content);
const results = (...pages: string[]) => sent(pages.map((content) => ({ role: "tool", name: "read", content })));
const labelsIn = (text: string) => text.match(/(?<=\[)[A-Z_]+(?=_\w{8}\])/g)?.join(" ");

test("a question may come in pieces", () => {
  const pieces = ["What is your date", " of birth?", ""].map((content) => ({ role: "assistant", content }));
  expect(sent([...pieces, { role: "user", content: "3 March 1985" }])[3]).not.toContain("March");
});

test.each([
  ["id,ssn,plan\n1,536417720,basic", "2,536417721,basic", "Page 3\n3,536417722,basic\n4,536417723,plus"],
  ["| id | ssn |\n|---|---|\n| 1 | 536417720 |", "| 2 | 536417721 |", "| 3 | 536417722 |"],
  ["     1\tid,ssn\n     2\t1,536417720", "     3\t2,536417721\n     4\t3,536417722"],
])("a table's next pages are read under its header: %j", (...pages) => {
  expect(results(...pages).join()).not.toContain("5364");
});

test("another table is not read under it", () => {
  const first = "id,ssn\n1,536417720";
  for (const other of ["id,order\n2,48213377", "2,48213377,plus", "Done, 48213377"])
    expect(results(first, other)[1]).toBe(other);
  expect(results(first, "Done.", "2,48213377")[2]).toBe("2,48213377");
});

test.each([
  "last_name,first_name\nQuillfeather,Okonedo",
  "| Surname | Given name |\n|---|---|\n| Quillfeather | Okonedo |",
  "Last name: Quillfeather\nFirst name: Okonedo",
  "<LastName>Quillfeather</LastName><FirstName>Okonedo</FirstName>",
  "INSERT INTO people (last_name, first_name) VALUES ('Quillfeather', 'Okonedo');",
  '{"name":{"last":"Quillfeather","first":"Okonedo"}}',
  "Nachname;Vorname\nQuillfeather;Okonedo",
])("a label says which part of a name it holds: %j", (text) => {
  expect(labelsIn(results(text)[0])).toBe("SURNAME FIRST_NAME");
});
