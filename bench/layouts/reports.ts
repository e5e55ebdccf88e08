// What consoles, debuggers, wikis and extractors of text make of records.
import { csv, eachPair, eachRow, json, lines, name, type Printers, pairs, python, sql, tags, xml } from "./printing.ts";
import { recordsOf } from "./tables.ts";

const delimited =
  (delimiter: string): Printers[string] =>
  ({ labels, rows }) =>
    lines([labels, ...rows], (row) => row.join(delimiter));

export const REPORTS: Printers = {
  "Jira table": ({ labels, rows }) => `||${labels.join("||")}||\n${lines(rows, (row) => `|${row.join("|")}|`)}`,
  "MediaWiki, a cell to a line": ({ labels, rows }) =>
    `{| class="wikitable"\n${labels.map((label) => `! ${label}\n`).join("")}${rows.map((row) => `|-\n${row.map((cell) => `| ${cell}\n`).join("")}`).join("")}|}\n`,
  "AsciiDoc, a cell to a line": ({ labels, rows }) =>
    `|===\n|${labels.join(" |")}\n\n${lines(rows, (row) => row.map((cell) => `|${cell}\n`).join(""))}|===\n`,
  "Sphinx list-table": ({ labels, rows }) =>
    `.. list-table::\n   :header-rows: 1\n\n${lines([labels, ...rows], (row) => `   * - ${row.join("\n     - ")}`)}`,
  "a PDF's text, a cell to a line": ({ labels, rows }) => `Members\n${[labels, ...rows].flat().join("\n")}\nPage 1\n`,
  "a Word table's text": ({ labels, rows }) => `${[labels, ...rows].flat().join("\n\n")}\n`,
  "Hive's control characters": delimited("\x01"),
  tildes: delimited(" ~ "),
  "double colons": delimited("::"),
  "Hive's beeline": ({ labels, rows }) =>
    lines([labels.map((label) => `t.${name(label)}`), ...rows], (row) => `| ${row.join("  | ")}  |`),
  TOON: ({ labels, rows }) =>
    `people[${rows.length}]{${labels.map(name).join()}}:\n${lines(rows, (row) => `  ${row.map(csv).join()}`)}`,
  "W3C log": ({ labels, rows }) => `#Fields: ${labels.map(name).join("\t")}\n${lines(rows, (row) => row.join("\t"))}`,
  "R's write.table": ({ labels, rows }) =>
    lines([labels, ...rows.map((row, at) => [String(at + 1), ...row])], (row) =>
      row.map((cell) => json(cell)).join(" "),
    ),
  "R's str": eachPair((label, value) => ` $ ${name(label).padEnd(16)}: chr ${json(value)}`, "List of 3\n"),
  "R's list": eachPair((label, value) => `$${name(label)}\n[1] ${json(value)}\n`),
  "R's vectors": ({ labels, rows }) =>
    `data.frame(${labels.map((label, at) => `${name(label)} = c(${rows.map((row) => json(row[at])).join(", ")})`).join(", ")})`,
  "Go's spew": eachPair(
    (label, value) => ` ${name(label)}: (string) (len=${value.length}) ${json(value)},`,
    "(main.P) {\n",
    "}",
  ),
  "Go's %+v": eachRow((cells) => `{${cells.map(([label, value]) => `${name(label)}:${value}`).join(" ")}}`),
  "Java's toString": eachRow(
    (cells) => `Person[${cells.map(([label, value]) => `${name(label)}=${value}`).join(", ")}]`,
  ),
  "Java's Map.of": eachRow(
    (cells) =>
      `Map.of(${cells
        .flat()
        .map((cell) => json(cell))
        .join(", ")});`,
  ),
  "Java's put": eachPair((label, value) => `row.put(${json(label)}, ${json(value)});`),
  "Java's builder": eachPair(
    (label, value) => `    .${name(label)}(${json(value)})`,
    "Person.builder()\n",
    "    .build();",
  ),
  "Kotlin's mapOf": eachPair((label, value) => `    ${json(label)} to ${json(value)},`, "mapOf(\n", ")"),
  "Scala's Map": eachPair((label, value) => `  ${json(label)} -> ${json(value)},`, "Map(\n", ")"),
  "Rust's struct": eachPair((label, value) => `    ${name(label)}: String::from(${json(value)}),`, "Person {\n", "}"),
  "serde_json's Debug": eachPair((label, value) => `    ${json(label)}: String(${json(value)}),`, "Object {\n", "}"),
  "Swift's Optional": eachPair((label, value) => `  ▿ ${name(label)} : Optional(${json(value)})`),
  lldb: eachPair((label, value) => `(NSString *) ${name(label)} = 0x0000600003a1 @${json(value)}`),
  gdb: eachRow(
    (cells) => `$1 = {${cells.map(([label, value]) => `${name(label)} = 0x55d2c0 ${json(value)}`).join(", ")}}`,
  ),
  "Erlang's map": eachRow(
    (cells) => `#{${cells.map(([label, value]) => `<<${json(label)}>> => <<${json(value)}>>`).join(",")}}`,
  ),
  "Erlang's proplist": eachRow(
    (cells) => `[${cells.map(([label, value]) => `{${name(label)},${json(value)}}`).join(",")}]`,
  ),
  "Lisp's alist": eachRow(
    (cells) => `(${cells.map(([label, value]) => `(${name(label)} . ${json(value)})`).join(" ")})`,
  ),
  "Visual Basic": eachPair((label, value) => `Dim ${name(label)} As String = ${json(value)}`),
  "R's assignments": eachPair((label, value) => `${name(label)} <- ${json(value)}`),
  "Bash's declare": eachRow(
    (cells) => `declare -A row=(${cells.map(([label, value]) => `[${name(label)}]=${json(value)}`).join(" ")})`,
  ),
  Turtle: eachPair((label, value) => `    ex:${name(label)} ${json(value)} ;`, "ex:p1 a ex:Person ;\n"),
  "N-Triples": eachPair(
    (label, value) => `<http://example.org/p1> <http://example.org/${name(label)}> ${json(value)} .`,
  ),
  "nginx's set": eachPair((label, value) => `    set $${name(label)} ${json(value)};`),
  "Redis commands": eachRow(
    (cells) => `HSET person:1 ${cells.map(([label, value]) => `${name(label)} ${json(value)}`).join(" ")}`,
  ),
  "redis-cli": (table) =>
    lines(
      pairs(table)
        .flat()
        .map((cell, at) => [`${at + 1}) ${json(cell)}`]),
      ([line]) => line,
    ),
  "Redis's protocol": eachPair((label, value) => `$${label.length}\r\n${label}\r\n$${value.length}\r\n${value}\r`),
  "HBase's shell": eachPair(
    (label, value) => ` row1    column=cf:${name(label)}, timestamp=1798000000, value=${value}`,
  ),
  "reg query": eachPair(
    (label, value) => `    ${name(label)}    REG_SZ    ${value}`,
    "HKEY_CURRENT_USER\\Software\\Shop\n",
  ),
  "D-Bus": eachPair(
    (label, value) => `   dict entry(\n      string ${json(label)}\n      variant string ${json(value)}\n   )`,
  ),
  snmpwalk: eachPair((label, value) => `SHOP-MIB::${name(label)}.1 = STRING: ${json(value)}`),
  pdftk: eachPair((label, value) => `---\nFieldType: Text\nFieldName: ${label}\nFieldFlags: 0\nFieldValue: ${value}`),
  FDF: eachPair((label, value) => `<< /T (${label}) /V (${value.replace(/[()]/g, "\\$&")}) >>`, "%FDF-1.2\n"),
  "dotted leaders": eachPair((label, value) => `${`${label} `.padEnd(30, ".")} ${value}`),
  ipconfig: eachPair((label, value) => `   ${label.padEnd(30, " .")} : ${value}`),
  "dashes in a list": eachPair((label, value) => `• ${label} – ${value}`),
  arrows: eachPair((label, value) => `${label} -> ${value}`),
  "a tree": eachPair((label, value) => `├── ${label}: ${value}`, "person\n"),
  "Markdown headings": eachPair((label, value) => `### ${label}\n\n${value}\n`),
  "Markdown definitions": eachPair((label, value) => `${label}\n: ${value}\n`),
  "Slack's fields": eachPair((label, value) => `*${label}*\n${value}`),
  "questions and answers": eachPair((label, value) => `Q: ${label}\nA: ${value}`),
  "Org's properties": eachPair((label, value) => `:${name(label)}: ${value}`, ":PROPERTIES:\n", ":END:"),
  "a wiki's infobox": eachPair((label, value) => `| ${label} = ${value}`, "{{Infobox person\n", "}}"),
  BibTeX: eachPair((label, value) => `  ${name(label)} = {${value}},`, "@misc{p1,\n", "}"),
  logfmt: eachRow(
    (cells) =>
      `level=info ${cells.map(([label, value]) => `${name(label)}=${/ /.test(value) ? json(value) : value}`).join(" ")}`,
  ),
  "a log's brackets": eachRow(
    (cells) => `saved ${cells.map(([label, value]) => `${name(label)}=[${value}]`).join(" ")}`,
  ),
  "pairs between bars": eachRow((cells) => cells.map(([label, value]) => `${label}: ${value}`).join(" | ")),
  "Postgres's duplicate key": eachRow(
    (cells) =>
      `DETAIL:  Key (${cells.map(([label]) => name(label)).join(", ")})=(${cells.map(([, value]) => value).join(", ")}) already exists.`,
  ),
  "Postgres's logical decoding": eachRow(
    (cells) =>
      `table public.people: INSERT: ${cells.map(([label, value]) => `${name(label)}[text]:${sql(value)}`).join(" ")}`,
  ),
  "SQL's AS": eachRow(
    (cells) => `SELECT ${cells.map(([label, value]) => `${sql(value)} AS ${name(label)}`).join(", ")};`,
  ),
  "SQL's IN": ({ labels, rows }) =>
    `SELECT * FROM people WHERE ${labels.map((label, at) => `${name(label)} IN (${rows.map((row) => sql(row[at])).join(", ")})`).join(" OR ")};`,
  "SQLAlchemy's log": eachRow(
    (cells) =>
      `[SQL: INSERT INTO people (${cells.map(([label]) => name(label)).join(", ")}) VALUES (${cells.map(() => "?").join(", ")})]\n[parameters: (${cells.map(([, value]) => python(value)).join(", ")})]`,
  ),
  "OData's filter": eachRow(
    (cells) => `$filter=${cells.map(([label, value]) => `${name(label)} eq ${sql(value)}`).join(" and ")}`,
  ),
  "a query and its tuples": ({ labels, rows }) =>
    `SQLQuery: SELECT ${labels.map(name).join(", ")} FROM people\nSQLResult: [${rows.map((row) => `(${row.map(python).join(", ")})`).join(", ")}]`,
  "a query and its bare rows": ({ labels, rows }) =>
    `sqlite> select ${labels.map((label) => `p.${name(label)}`).join(", ")} from people p;\n${lines(rows, (row) => row.join("|"))}`,
  Playwright: eachPair((label, value) => `await page.getByLabel(${python(label)}).fill(${python(value)});`),
  Selenium: eachPair((label, value) => `driver.find_element(By.ID, ${json(name(label))}).send_keys(${json(value)})`),
  Cucumber: eachPair((label, value) => `    And I fill in ${json(label)} with ${json(value)}`),
  "PowerShell's CLIXML": eachPair((label, value) => `  <S N="${label}">${xml(value)}</S>`, "<Props>\n", "</Props>"),
  "XML-RPC": eachPair(
    (label, value) => `<member>${tags("name", [label])}<value>${tags("string", [value])}</value></member>`,
  ),
  "XML columns and rows": ({ labels, rows }) =>
    `<result><columns>${tags("column", labels)}</columns>\n${lines(rows, (row) => `<row>${tags("value", row)}</row>`)}</result>`,
  "a grid of divs": ({ labels, rows }) =>
    lines(
      [labels, ...rows],
      (row) =>
        `<div role="row">${row.map((cell) => `<div role="${row === labels ? "columnheader" : "gridcell"}">${xml(cell)}</div>`).join("")}</div>`,
    ),
  Notion: (table) =>
    json({
      properties: Object.fromEntries(
        pairs(table).map(([label, content]) => [
          label,
          { id: "a", type: "rich_text", rich_text: [{ type: "text", text: { content }, plain_text: content }] },
        ]),
      ),
    }),
  OpenTelemetry: (table) =>
    json({ attributes: pairs(table).map(([key, stringValue]) => ({ key, value: { stringValue } })) }),
  Typeform: (table) =>
    json({ answers: pairs(table).map(([ref, text]) => ({ type: "text", text, field: { id: "k1", ref } })) }),
  "Avro's JSON": (table) =>
    json(
      recordsOf(table).map((record) =>
        Object.fromEntries(Object.entries(record).map(([label, string]) => [label, { string }])),
      ),
    ),
  "Mongo's filter": (table) => json({ $or: pairs(table).map(([label, $eq]) => ({ [label]: { $eq } })) }),
  "filters as triples": (table) => json({ domain: pairs(table).map(([label, value]) => [label, "=", value]) }),
  changes: (table) => json({ changes: pairs(table).map(([field, to]) => ({ field, from: null, to })) }),
  "a sheet's cells": ({ labels, rows }) =>
    json(
      Object.fromEntries(
        [labels, ...rows].flatMap((row, at) => row.map((cell, column) => [`${"ABCDEFGHIJ"[column]}${at + 1}`, cell])),
      ),
    ),
};
