import { describe, expect, test } from "vitest";
import { type PayloadRules, resultRulesOf } from "../../../shared/policy/tools/payload-rules.ts";
import { modelReadingRules } from "../../../shared/protocols/model-request.ts";
import { fileDocument, textDocument } from "../../../shared/read/document.ts";
import { answering } from "../../../shared/read/selected.ts";
import { policyOf, rewriteRequest } from "../support.ts";

const fields = { "$..notes": "mask", "$..password_hash": "drop", "$..email": "allow" } as const;
const policy = policyOf({
  upstreams: { openai: { protocol: "openai", url: "https://api.example.com" } },
  localTools: { run_sql: { results: { fields } } },
});
const NOTE = "key is under the mat";

function sent(content: string, sql = ""): string {
  const call = { id: "c1", type: "function", function: { name: "run_sql", arguments: JSON.stringify({ sql }) } };
  const messages = [
    { role: "assistant", tool_calls: [call] },
    { role: "tool", tool_call_id: "c1", content },
  ];
  const rulesFor = modelReadingRules(policy.settings, "openai");
  return JSON.parse(rewriteRequest(policy, JSON.stringify({ messages }), rulesFor).sent).messages[1].content;
}

/** `«…»` is what the rule hides. */
function expectHidden(marked: string, sql?: string): void {
  const text = marked.replaceAll("§", `«${NOTE}»`);
  expect(sent(text.replace(/[«»]/g, ""), sql)).toBe(text.replace(/«[^»]*»/g, "[FIELD]"));
}

describe("a rule for a field", () => {
  test.each([
    "id,notes\n7,§\n8,\n9,NULL\n",
    'Found 2 rows, showing all\r\nid,notes,total\r\n7,"«under, ""the""\nmat»",12.5\r\n8,§,3\r\n',
    '"id","Notes"\n"7","§"',
    "notes;id\n§;7",
    "id\tnotes\n7\t§\n(1 row)",
    "id, notes\n7, §",
    "id,notes,total\n7,«under, the mat»,12.5",
    "id|notes\n7|«first line»\n«second line»\n8|§\n\nThat is all.",
    "id,notes\n7,§\n\nnotes,id\n§,8\nid,notes\n9,§",
    "id,kind,notes\n7,notes,§\n8,pump,§",
    "notes\n§\n§",
    "| id | **notes** |\n|---|---|\n| 7 | § |\n| 8 | «a \\| b» |\nThat is all.",
    "+----+-------+\n| id | notes |\n+----+-------+\n|  7 | § |\n+----+-------+\n1 row in set",
    " id | notes\n----+------\n  7 | §\n(1 row)",
    "-[ RECORD 1 ]---\nid    | 7\nnotes | §\ntotal | 3\n-[ RECORD 2 ]---\nnotes | «soon»\ntotal | 4",
    "| Field | Value |\n|---|---|\n| notes | § |\n| total | 3 |",
    "id  notes                 total\n--  --------------------  -----\n7   §  12.5",
    "   id                 notes\n0   7  §",
    "<rows><row><id>7</id><notes>§</notes></row><row><notes/><id>8</id></row></rows>",
    '<c:notes type="a"><![CDATA[«a <b> c»]]><line by="«zqx»">§</line></c:notes><id>7</id>',
    '<row id="7" notes="§" total="3"/>',
    '<row><field name="id">7</field><field name="notes">§</field></row>',
    "<table><tr><th>id</th><th>notes</th></tr><tr><td>7</td><td><b>§</b></td></tr></table><p>Done</p>",
    "<table><tr><th>notes</th><td>§</td></tr><tr><th>total</th><td>3</td></tr></table>",
    "[{'id': 7, 'notes': '§'}, {'id': 8, 'notes': None}, {'notes': \"«it's \\\"here\\\"»\", 'total': 3}]",
    "[{'notes': ['§', {'by': '«zqx»'}], 'id': 7}]",
    "{'notes': '«first»'\n          '«second»',\n 'total': 3}",
    "[Row(id=7, notes='§'), Row(id=8, notes='§')]",
    "Customer{id=7, notes=§, total=3}",
    '1 row:\n[{"id":7,"notes":"§"},{"notes":«12»,"id":8}]',
    '[{"id":7,"notes":"«key is und»',
    'log: "{\\"notes\\":\\"§\\",\\"id\\":7}"',
    "- id: 7\n  notes: |\n    §\n\n    «and more»\n  total: 3\n- notes: §\n  id: 8",
    "notes:\n- §\n- §\ntotal: 3",
    "**Notes:** §\n**Total:** 3",
    "id=7 notes=§ total=3",
    '{"output":"id,notes\\n7,§\\n"}',
    `{'notes': '«${"a long note ".repeat(500)}ends»', 'id': 7}`,
  ])("holds in %j", (text) => expectHidden(text));

  test.each([
    "Read the release notes: they are short.",
    "It has titles, notes, and tags.\nEach is optional, as usual, of course.",
    "Error: no such column: notes",
    "footnotes,id\nsee below,7",
    "{'tags': ['notes', 'todo'], 'id': 7}",
    "0|id|INTEGER|0\n1|notes|TEXT|0\n2|total|REAL|0",
    "| Column | Type |\n|---|---|\n| notes | text |\n| total | real |",
    "id,kind\n7,notes\n8,pump",
    "CREATE TABLE c (id int, notes text)",
    "Missing required fields (notes, sku). Valid ranges: [1, 5], [7, 9]",
    '{"error":"Unknown column foo. Valid columns: [id, notes, total]. Sizes [1, 2], [3, 4]"}',
    "Pick from ['id', 'notes', 'total'] and sizes [1, 2], [3, 4]",
  ])("leaves %j alone", (text) => expect(sent(text)).toBe(text));

  test.each([
    '{"error":"password_hash: must be at most 200 characters"}',
    '{"errors":["notes: is required","notes: must match the pattern of a ticket"]}',
    '{"error":"Validation failed: notes: too long; qty: must be positive"}',
    "notes: This field may not be blank.\nqty: 3",
    '{"error":"notes: must be shorter, got «zqx wvu»"}',
    '{"error":"notes: §"}',
    "notes: «must be told of the divorce»",
    "notes: «missing»",
    "notes: is too long\n  §",
    '{"next":"https://shop.example/items?password_hash=true&page=2&sort[notes]=desc"}',
    "See https://shop.example/edit?id=7&notes=«under+the+mat» for more",
    '{"help":"Fields: id, notes, status\\nUse page, limit, and sort to page.\\nMax 100"}',
    "Fields: sku, status, notes\nUse page, limit, or sort",
    "Columns: title, notes\nDesk lamp, «It is under the mat.»",
    "title, notes, status\nDesk lamp, §, waiting for parts.",
  ])("tells a message or a link from a value in %j", (text) => expectHidden(text));

  test("empties what it drops, leaves the other columns to detection, and lets nothing pass for its heading", () => {
    expect(sent(`password_hash,notes,dob,email\nx9,${NOTE},1979-06-23,nq@fastmail.com`)).toMatch(
      /\n,\[FIELD\],\[BIRTH_DATE_\w+\],\[EMAIL_\w+\]$/,
    );
  });

  test.each([
    `[['id', 'notes'], [7, '${NOTE}']]`,
    `1 row:\n{"columns":["id","notes"],"rows":[[7,"${NOTE}"]]}`,
    `Columns are (id, notes). Found (7, '${NOTE}'), (8, 'a, b')`,
    "Columns are (id, notes). Rows: (7, 4471), (8, 4472)",
    "Under [id, notes] stand [7, 4471], [8, 4472]",
    `{'rows': [[7, '${NOTE}'], [8, 'a']], 'columns': ['id', 'notes']}`,
    `COPY c (id, notes) FROM stdin;\n7\t${NOTE}`,
    `c[1]{id,notes}:\n  7,${NOTE}`,
    `INSERT INTO c (id, notes) VALUES (7, '${NOTE}');`,
    `[TextContent(text='id,notes\\n7,${NOTE}')]`,
    `<table><tr><th colspan="2">id</th><th>notes</th></tr><tr><td>7</td><td>8</td><td>${NOTE}</td></tr></table>`,
  ])("withholds %j, with the cause", (text) => expect(sent(text)).toMatch(/^\[Weir withheld this text: the policy/));

  test.each([
    ["select id, notes AS n from c", '[{"id":7,"n":"§"}]'],
    ["select id, notes AS email from c", '[{"id":7,"email":"§"}]'],
    ["select id, notes from c", '[{"ID":7,"NOTES":"§"}]'],
    ['select id, trim(c.notes) "Short note" from c', "id,Short note\n7,§"],
    ["select id, upper(notes) from c", "id|upper(notes)\n7|§"],
    ["select id, notes || '' from c", " id | ?column?\n----+----\n  7 | §"],
    ["select m from (select n as m from (select notes as n from c) a) b", '[{"m":"§"}]'],
    ["with a as (select notes as n from c) select n as m from a", '[{"m":"§"}]'],
    ["select id, notes n from c", '{"columns":["id","n"],"rows":[[7,"§"]]}'],
    ["select id, notes from c", '[[7,"§"],[8,"§"]]'],
    ["select id, notes from c", "[(7, '§'), (8, '§')]"],
    ["select id, notes from c", "7|§\n8|§"],
    ["select count(notes) as n from c", '[{"n":120}]'],
    ["select id, title as n from c", '[{"id":7,"n":"pump"}]'],
    ["select id, notes from c", "Error: no such table: c"],
  ])("follows %s into %j", (sql, text) => expectHidden(text, sql));

  test("holds in a document whose labelled cells are read by themselves", () => {
    const text = `| Item | Who | notes |\n| --- | --- | --- |\n| a | zqx | ${NOTE} |`;
    const who = { start: text.indexOf("zqx"), end: text.indexOf("zqx") + 3, field: "Surname" };
    const content = { kind: "document" as const, text, fields: [who], withheld: [] };
    const [passage] = fileDocument(content, "tool", { payload: resultRulesOf({ fields }) }).passages;
    const found = passage
      .scan(policy.detector)
      .flatMap((each) => each.findings.map(({ start, end }) => each.text.slice(start, end)));
    expect(found).toEqual(["zqx", NOTE]);
  });

  test("is not applied to a text by the rules that an older session remembers", () => {
    const { texts: _, ...older } = resultRulesOf({ fields });
    const text = `[['id', 'notes'], [7, '${NOTE}']]`;
    const document = textDocument(text, "tool", { payload: resultRulesOf({ fields }) });
    expect(document.write([JSON.stringify([JSON.stringify({ payload: older }), [[0, 2, 3, "*"]]])])).toBe(
      `[[*${text.slice(3)}`,
    );
  });

  test.each([
    "notes,",
    "notes,a\n",
    "(notes, a). [1], [2] ",
    "?notes=1&",
    "notes: is required; ",
    "<notes>",
    "<th>notes</th>",
    "notes: '",
    "notes=(",
    "'notes':[",
    "notes  a\n",
    "notes|a b\n\n",
  ])("takes linear time over %j", (piece) => {
    const started = performance.now();
    textDocument(piece.repeat(20_000), "tool", { payload: resultRulesOf({ fields }) });
    expect(performance.now() - started).toBeLessThan(3000);
  });
});

describe("a field named like a token", () => {
  const result = resultRulesOf({});
  const dropped = (value: object, payload: PayloadRules = result) =>
    textDocument(JSON.stringify(value), "tool", { payload }).passages[0].counts.dropped;

  test.each([
    { authorization: "admin:sunflower" },
    { token: "hunter2" },
    { token: "483920" },
    { token: 483920 },
    { token: "sunflower" },
    { token: { value: "hunter2" } },
    { credentials: ["admin", "sunflower"] },
  ])("is dropped from the result %j", (value) => expect(dropped(value)).toEqual(Object.keys(value)));

  test.each([
    { token: "USDC" },
    { token: null },
    { authorization: "manager-approved" },
    { source_token: { symbol: "ETH", name: "Ether", decimals: 18 } },
  ])("stays in the result %j", (value) => expect(dropped(value)).toEqual([]));

  test("may be a cursor in an argument, and in a result that an older session remembers, but no login", () => {
    const payload = { of: "arguments", policyPath: "" } as const;
    expect(dropped({ token: "p2abc", authorization: "admin:sunflower" }, payload)).toEqual(["authorization"]);
    expect(dropped({ token: "p2abc" }, { ...result, plainTokens: true })).toEqual([]);
  });
});

describe("after SELECT *", () => {
  const ROW = `7|${NOTE}|x9f3k2`;

  test.each([
    `[(7, '${NOTE}', 'x9f3k2')]`,
    `[\n (7, '${NOTE}', 'x9f3k2'),\n]`,
    `Result: ('ann', 'zqx', 'x9f3k2')`,
    `[[7,"${NOTE}","x9f3k2"]]`,
    `[[7,"notes","x9f3k2"]]`,
    `[7,"${NOTE}","x9f3k2"]`,
    `{"meta":{"ms":3},"result":{"rows":[[7,"${NOTE}","x9f3k2"]]}}`,
    `{'rows': [(7, '${NOTE}', 'x9f3k2')]}`,
    ROW,
    `Found 1 row\n\n7\t${NOTE}\tx9f3k2`,
    `7,"a, b",x9f3k2`,
    `7   ${NOTE}  x9f3k2`,
    `{"stdout":"${ROW}"}`,
  ])("rows with no header are withheld: %j", (text) => {
    for (const sql of ["SELECT * FROM c", "select c.*, notes from c", "delete from c returning *"]) {
      expect(sent(text, sql)).toContain("Name the columns in the query.");
      expect(sent(text, sql)).not.toContain("x9f3k2");
    }
  });

  test.each([
    "id|notes\n7|§",
    "id,title,sha256\n7,pump,3",
    "region,2023,2024\nwest,1,2",
    "   id title\n0   7  pump",
    "+----+------+\n| id | kind |\n+----+------+\n|  7 | pump |",
    "-[ RECORD 1 ]---\nid    | 7\ntotal | 3",
    "id: 7\nsizes: 1,2",
    '[["id","notes"],[7,"§"]]',
    "[('id', 'title'), (7, 'pump')]",
    '{"columns":["id","title"],"rows":[[7,"pump"]]}',
    '[{"id":7,"data":[[1,2],[3,4]],"text":"1|2"}]',
    "[{'id': 7, 'data': [1, 2]}]",
    "[Row(id=7, title='pump')]",
    "[(3,)]",
    "[[3]]",
    "1,204 rows",
    "Query done.  3 rows affected",
    "OK | 1 row | 12 ms\nid|notes\n7|§",
    "2027-01-04 12:00:00,123 INFO ran\nid,2fa_enabled\n7,1",
    "(0 rows, 3 ms)",
    "[]",
    'ERROR:  relation "c" does not exist\nLINE 1: select 1,2',
    `(1146, "Table 'shop.c' doesn't exist")`,
  ])("a header, a count or an error passes: %j", (text) => expectHidden(text, "SELECT * FROM c"));

  test.each([
    "select count(*), max(id) from c",
    "select id, title from (select * from c) a",
    "select id, title from c where exists (select * from d)",
  ])("no star reaches the result of %s", (sql) => expect(sent("7|8", sql)).toBe("7|8"));

  test.each(["[", "(1,", "1,", "a ", "{'rows':"])("takes linear time over %j", (piece) => {
    const started = performance.now();
    const payload = answering(resultRulesOf({ fields }), ["select * from c"]);
    textDocument(`\n${piece.repeat(50_000)}x`, "tool", { payload });
    expect(performance.now() - started).toBeLessThan(3000);
  });
});
