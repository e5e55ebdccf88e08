import { expect, test } from "vitest";
import { policyOf, rewriteRequest } from "../support.ts";

const policy = policyOf();
const sent = (messages: object[], under = policy): string[] =>
  JSON.parse(rewriteRequest(under, JSON.stringify({ messages })).sent).messages.map(({ content }) => content);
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

const resultOf = (query: string, content: string, under = policy): string =>
  sent(
    [
      {
        role: "assistant",
        tool_calls: [{ id: "c1", type: "function", function: { name: "sql", arguments: JSON.stringify({ query }) } }],
      },
      { role: "tool", tool_call_id: "c1", content },
    ],
    under,
  )[1];

test.each([
  "id,d,o\n7,1979-06-23,2031-11-02\n",
  " id |     d      |     o\n----+------------+------------\n  7 | 1979-06-23 | 2031-11-02\n(1 row)\n",
  "7|1979-06-23|2031-11-02\n8|1979-06-24|2031-11-03\n",
  "-[ RECORD 1 ]--\nid | 7\nd  | 1979-06-23\no  | 2031-11-02\n",
  "[(7, '1979-06-23', '2031-11-02')]",
  "[{'id': 7, 'd': '1979-06-23', 'o': '2031-11-02'}]",
  '[{"id":7,"d":"1979-06-23","o":"2031-11-02"}]',
  '{"columns":["id","d","o"],"rows":[[7,"1979-06-23","2031-11-02"]]}',
])("a query labels the columns of its result, whatever it calls them: %j", (content) => {
  const seen = resultOf('SELECT c.id,\n  date(c."dob") AS d, ordered o FROM customers c', content);
  expect(seen).not.toContain("1979");
  expect(seen).toContain("2031-11-02");
});

const paid = policyOf({ actions: { income: "pseudonymize" } });

test.each([
  ["max(salary)", '[{"max(salary)":186000}]'],
  ["MAX(salary)", '[{"max":186000}]'],
  ["id, salary + 0", '[{"id":7,"?column?":186000}]'],
  ["max(salary)", "[{'max': 186000}]"],
  ["max(salary)", "  max\n--------\n 186000\n(1 row)"],
  ["salary", "[(186000,)]"],
  ["salary", "[(186000,), (186000,)]"],
  ["salary", "[[186000]]"],
  ["id, salary", "[(7, 186000)]"],
  ["id, salary", "(7, 186000), (8, 186000)"],
])("a number is known by its column after SELECT %s: %j", (list, content) => {
  const seen = resultOf(`SELECT ${list} FROM c`, content, paid);
  expect(seen.replace(/"?\[INCOME_\w+\]"?/g, "§")).toBe(content.replaceAll("186000", "§"));
});

test("what a condition selects is not in the result", () => {
  const query = "SELECT count(*) FROM c WHERE salary < (SELECT max(salary) FROM c)";
  expect(resultOf(query, "[(1200,)]", paid)).toBe("[(1200,)]");
});

test("a figure about a column is not one of its values", () => {
  expect(resultOf("SELECT avg(salary) AS a FROM staff", "a\n52000\n")).toBe("a\n52000\n");
});

test.each(["Error: no such table", "No rows found", "Sorry, nothing matched"])("%j is no row", (content) => {
  for (const columns of ["last_name", "id, last_name", "first_name, last_name"])
    expect(resultOf(`SELECT ${columns} FROM staff`, content)).toBe(content);
});
