// What consoles, logs and the APIs of services make of records.
import {
  eachPair,
  eachRow,
  joined,
  json,
  lines,
  name,
  type Printers,
  pairs,
  python,
  sql,
  tags,
  xml,
} from "./printing.ts";
import { recordsOf } from "./tables.ts";

export const TOOLS: Printers = {
  "AWS CLI's table": eachPair(
    (label, value) => `||  ${label.padEnd(24)}|  ${value.padEnd(36)}||`,
    `${"-".repeat(68)}\n`,
  ),
  "Vault's table": eachPair(
    (label, value) => `${name(label).padEnd(24)}${value}`,
    `${"Key".padEnd(24)}Value\n${"---".padEnd(24)}-----\n`,
  ),
  "Cypher's shell": eachRow(
    (cells) => `| (:Person {${joined(cells, (label, value) => `${label}: ${json(value)}`)}}) |`,
  ),
  "Gremlin's valueMap": eachRow((cells) => `==>[${joined(cells, (label, value) => `${label}:[${value}]`, ",")}]`),
  "Rails's log": eachRow(
    (cells) => `  Person Create (0.4ms)  [${joined(cells, (label, value) => `[${json(label)}, ${json(value)}]`)}]`,
  ),
  "Hibernate's log": eachRow(
    (cells) =>
      `insert into people (${joined(cells, (label) => label)}) values (${joined(cells, () => "?")})\n${cells.map(([, value], at) => `binding parameter [${at + 1}] as [VARCHAR] - [${value}]`).join("\n")}`,
  ),
  "MyBatis's log": ({ labels, rows }) =>
    `<==    Columns: ${labels.join(", ")}\n${lines(rows, (row) => `<==        Row: ${row.join(", ")}`)}<==      Total: ${rows.length}\n`,
  "pytest's locals": eachPair((label, value) => `${name(label).padEnd(20)} = ${python(value)}`),
  "Jest's diff": eachPair(
    (label, value) => `    -   ${json(label)}: ${json(value)},`,
    "    - Expected\n      Object {\n",
  ),
  "JUnit's failure": eachPair(
    (label, value) => `AssertionFailedError: ${name(label)} ==> expected: <${value}> but was: <null>`,
  ),
  "Pydantic's error": eachPair(
    (label, value) =>
      `${name(label)}\n  String should match pattern [type=string_pattern_mismatch, input_value=${python(value)}, input_type=str]`,
  ),
  "Spring's binding error": eachPair(
    (label, value) =>
      `Field error in object 'person' on field '${name(label)}': rejected value [${value}]; codes [Size]`,
  ),
  "an audit trail": eachPair((label, value) => `admin changed ${label} to "${value}"`),
  "InfluxDB's line protocol": eachRow(
    (cells) => `people ${joined(cells, (label, value) => `${label}=${json(value)}`, ",")} 1798000000000`,
  ),
  "Prometheus's labels": eachRow(
    (cells) => `signups_total{${joined(cells, (label, value) => `${label}=${json(value)}`, ",")}} 1`,
  ),
  LTSV: eachRow((cells) => joined(cells, (label, value) => `${label}:${value}`, "\t")),
  LDIF: eachPair((label, value) => `${name(label)}: ${value}`, "dn: uid=7,ou=people,dc=example,dc=org\n"),
  "Android's bundle": eachRow((cells) => `Bundle[{${joined(cells, (label, value) => `${label}=${value}`)}}]`),
  "macOS's defaults": eachPair((label, value) => `    ${json(label)} = ${json(value)};`, "{\n", "}"),
  gron: eachPair((label, value) => `json.people[0][${json(label)}] = ${json(value)};`),
  "MySQL's binlog": eachPair(
    (label, value) => `###   \`${name(label)}\`=${sql(value)} /* VARSTRING(255) */`,
    "### SET\n",
  ),
  "Excel's XML": ({ labels, rows }) =>
    `<Table>\n${lines([labels, ...rows], (row) => `<Row>${row.map((cell) => `<Cell><Data ss:Type="String">${xml(cell)}</Data></Cell>`).join("")}</Row>`)}</Table>`,
  "Word's XML": ({ labels, rows }) =>
    `<w:tbl>${[labels, ...rows].map((row) => `<w:tr>${row.map((cell) => `<w:tc><w:p><w:r>${tags("w:t", [cell])}</w:r></w:p></w:tc>`).join("")}</w:tr>`).join("")}</w:tbl>`,
  "Slack's blocks": (table) =>
    json({
      blocks: [
        {
          type: "section",
          fields: pairs(table).map(([label, value]) => ({ type: "mrkdwn", text: `*${label}:*\n${value}` })),
        },
      ],
    }),
  "Facebook's leads": (table) => json({ field_data: pairs(table).map(([name, value]) => ({ name, values: [value] })) }),
  "Jotform's answers": (table) =>
    json({
      answers: Object.fromEntries(
        pairs(table).map(([text, answer], at) => [at + 3, { text, type: "control_textbox", answer }]),
      ),
    }),
  "Document AI": (table) =>
    json({ entities: pairs(table).map(([type, mentionText]) => ({ type, mentionText, confidence: 0.98 })) }),
  Textract: (table) =>
    json({
      Fields: pairs(table).map(([label, Text]) => ({
        Type: { Text: label },
        ValueDetection: { Text, Confidence: 99.1 },
      })),
    }),
  Firestore: (table) =>
    json(
      recordsOf(table).map((record) => ({
        fields: Object.fromEntries(Object.entries(record).map(([label, stringValue]) => [label, { stringValue }])),
      })),
    ),
  "Smartsheet's rows": ({ labels, rows }) =>
    json({
      columns: labels.map((title, id) => ({ id, title })),
      rows: rows.map((row) => ({ cells: row.map((value, columnId) => ({ columnId, value })) })),
    }),
};
