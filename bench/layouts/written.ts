import { inspect } from "node:util";
import { stringify as toml } from "smol-toml";
import { csv, eachPair, json, lines, name, type Printers, pairs, python, sql, tags, xml, yaml } from "./printing.ts";
import { recordsOf } from "./tables.ts";

/** Layouts that need only Node. */
export const WRITTEN: Printers = {
  "JSON records": (table) => json(recordsOf(table), null, 2),
  "JSON columns and rows": ({ labels, rows }) => json({ columns: labels, rows }),
  "JSON rows before a schema": ({ labels, rows }) =>
    json({ data: rows, schema: { fields: labels.map((name) => ({ name, type: "string" })) } }, null, 1),
  "JSON array of arrays": ({ labels, rows }) => json({ range: "A1:F9", values: [labels, ...rows] }),
  "JSON name and value": (table) =>
    json(
      pairs(table).map(([name, value]) => ({ name, value })),
      null,
      2,
    ),
  "JSON pairs": (table) => json(pairs(table)),
  "FHIR identifiers": (table) =>
    json({
      identifier: pairs(table).map(([label, value]) => ({ system: `http://example.org/sid/${name(label)}`, value })),
    }),
  "Terraform outputs": (table) =>
    json(
      pairs(table).map(([label, value]) => ({ [label]: { sensitive: false, type: "string", value } })),
      null,
      2,
    ),
  NDJSON: (table) =>
    recordsOf(table)
      .map((record) => `${json(record)}\n`)
      .join(""),
  "JSON in a sentence": ({ labels, rows }) => `The query returned ${json({ columns: labels, rows })} in 4 ms.`,
  YAML: eachPair((label, value) => `  ${label}: ${yaml(value)}`, "record:\n"),
  "YAML name and value": eachPair((label, value) => `  - name: ${label}\n    value: ${yaml(value)}`, "env:\n"),
  TOML: (table) => toml({ record: recordsOf(table) }),
  HCL: eachPair((label, value) => `variable "${name(label)}" {\n  type    = string\n  default = ${json(value)}\n}`),
  "XML elements": eachPair((label, value) => `  ${tags(name(label), [value])}`, "<record>\n", "</record>"),
  "XML attributes": eachPair(
    (label, value) => `  <add key="${label}" value="${xml(value)}" />`,
    "<settings>\n",
    "</settings>",
  ),
  "HTML table": ({ labels, rows }) =>
    `<table>\n<tr>${tags("th", labels)}</tr>\n${lines(rows, (row) => `<tr>${tags("td", row)}</tr>`)}</table>`,
  "HTML form": eachPair(
    (label, value) => `<label>${label}</label> <input value="${xml(value)}">`,
    "<form>\n",
    "</form>",
  ),
  "HTML terms": eachPair((label, value) => tags("dt", [label]) + tags("dd", [value]), "<dl>\n", "</dl>"),
  CSV: ({ labels, rows }) => lines([labels, ...rows], (row) => row.map(csv).join()),
  TSV: ({ labels, rows }) => lines([labels, ...rows], (row) => row.join("\t")),
  Markdown: ({ labels, rows }) => lines([labels, labels.map(() => "---"), ...rows], (row) => `| ${row.join(" | ")} |`),
  "Markdown sideways": eachPair((label, value) => `| ${label} | ${value} |`, "| Field | Value |\n|---|---|\n"),
  INSERT: ({ labels, rows }) =>
    `INSERT INTO people (${labels.map(name).join(", ")}) VALUES\n${rows.map((row) => `  (${row.map(sql).join(", ")})`).join(",\n")};\n`,
  UPDATE: eachPair((label, value) => `UPDATE people SET ${name(label)} = ${sql(value)} WHERE id = 7;`),
  "Python tuples": ({ labels, rows }) =>
    `[${[labels, ...rows].map((row) => `(${row.map(python).join(", ")})`).join(", ")}]`,
  "Python dict": (table) =>
    `{${pairs(table)
      .map(([label, value]) => `${python(label)}: ${python(value)}`)
      .join(",\n ")}}`,
  "HTTP form": (table) => `POST /people HTTP/1.1\r\nHost: example.org\r\n\r\n${new URLSearchParams(pairs(table))}`,
  "HTTP multipart": eachPair(
    (label, value) => `--b\r\nContent-Disposition: form-data; name="${label}"\r\n\r\n${value}\r`,
  ),
  "DevTools snapshot": eachPair(
    (label, value) => `  uid=1_4 textbox "${label}" value=${json(value)}`,
    'uid=1_0 RootWebArea "Profile"\n',
  ),
  "label over value": eachPair((label, value) => `${label}:\n${value}`),
  BigQuery: ({ labels, rows }) =>
    json({
      schema: { fields: labels.map((name) => ({ name, type: "STRING" })) },
      rows: rows.map((row) => ({ f: row.map((v) => ({ v })) })),
    }),
  Athena: ({ labels, rows }) =>
    json({ Rows: [labels, ...rows].map((row) => ({ Data: row.map((VarCharValue) => ({ VarCharValue })) })) }, null, 2),
  DynamoDB: ({ labels, rows }) =>
    json({ Items: rows.map((row) => Object.fromEntries(row.map((S, at) => [labels[at], { S }]))) }),
  HAR: (table) =>
    json(
      {
        log: {
          entries: [{ request: { postData: { params: pairs(table).map(([name, value]) => ({ name, value })) } } }],
        },
      },
      null,
      2,
    ),
  CloudFormation: eachPair((label, value) => `- ParameterKey: ${label}\n  ParameterValue: ${yaml(value)}`),
  plist: eachPair((label, value) => `\t${tags("key", [label])}\n\t${tags("string", [value])}`, "<dict>\n", "</dict>"),
  "HTML sideways": eachPair(
    (label, value) => `<tr>${tags("th", [label])}${tags("td", [value])}</tr>`,
    "<table>\n",
    "</table>",
  ),
  "Ruby hash": eachPair((label, value) => `  ${json(label)} => ${json(value)},`, "{\n", "}"),
  "JavaScript objects": eachPair(
    (label, value) => `  { key: ${python(label)}, value: ${python(value)} },`,
    "const fields = [\n",
    "];",
  ),
  "CSV with semicolons": ({ labels, rows }) =>
    lines([labels, ...rows], (row) => `${row.map((cell) => json(cell)).join(";")}\r`),
  Elasticsearch: (table) => json({ hits: { hits: recordsOf(table).map((_source) => ({ _index: "p", _source })) } }),
  InfluxDB: ({ labels, rows }) =>
    json({ results: [{ series: [{ name: "p", columns: labels, values: rows }] }] }, null, 4),
  SPARQL: ({ labels, rows }) =>
    json({
      head: { vars: labels },
      results: {
        bindings: rows.map((row) =>
          Object.fromEntries(row.map((value, at) => [labels[at], { type: "literal", value }])),
        ),
      },
    }),
  "Postman variables": (table) =>
    json({ values: pairs(table).map(([key, value]) => ({ key, value, enabled: true })) }, null, "\t"),
  "JSON in a log's field": (table) => `level=debug msg="saved" payload=${json(json(recordsOf(table)))}\n`,
  "Node's inspect": (table) => inspect(recordsOf(table)),
  "Java properties": eachPair((label, value) => `app.person.${name(label)}=${value}`),
  "shell exports": eachPair((label, value) => `export ${name(label).toUpperCase()}=${json(value)}`),
  "Go map": eachPair((label, value) => `\t${json(label)}: ${json(value)},`, "map[string]string{\n", "}"),
  "PHP array": eachPair((label, value) => `    ${python(label)} => ${python(value)},`, "$row = [\n", "];"),
  "protobuf text": eachPair((label, value) => `fields {\n  key: ${json(label)}\n  value: ${json(value)}\n}`),
  "Android strings": eachPair(
    (label, value) => `  <string name="${name(label)}">${xml(value)}</string>`,
    "<map>\n",
    "</map>",
  ),
  "HTML cards": eachPair(
    (label, value) => `<li><strong>${label}</strong>\n  <span>${xml(value)}</span></li>`,
    "<ul>\n",
    "</ul>",
  ),
  "Markdown list": eachPair((label, value) => `- **${label}:** ${value}`),
  "Org table": ({ labels, rows }) =>
    `| ${labels.join(" | ")} |\n|${labels.map(() => "-----").join("+")}|\n${lines(rows, (row) => `| ${row.join(" | ")} |`)}`,
  REPLACE: ({ labels, rows }) =>
    lines(
      rows,
      (row) =>
        `REPLACE INTO \`people\` (${labels.map((label) => `\`${name(label)}\``).join()})\nVALUES (${row.map(sql).join()});`,
    ),
};

/** More of the same, which the tests leave to the benchmark. */
export const MORE_WRITTEN: Printers = {
  Airtable: (table) => json({ records: recordsOf(table).map((fields, at) => ({ id: `rec${at}`, fields })) }, null, 2),
  Trino: ({ labels, rows }) =>
    json({ id: "q1", columns: labels.map((name) => ({ name, type: "varchar" })), data: rows }),
  Kusto: ({ labels, rows }) =>
    json({
      Tables: [
        { TableName: "T", Columns: labels.map((ColumnName) => ({ ColumnName, DataType: "String" })), Rows: rows },
      ],
    }),
  "custom fields": (table) =>
    json({ custom_fields: pairs(table).map(([name, text_value]) => ({ gid: "71", name, text_value })) }),
  "server-sent events": (table) =>
    recordsOf(table)
      .map((record) => `event: row\ndata: ${json(record)}\n\n`)
      .join(""),
  "Python keywords": ({ labels, rows }) =>
    lines(rows, (row) => `Row(${row.map((value, at) => `${name(labels[at])}=${python(value)}`).join(", ")})`),
  "Ruby inspect": ({ labels, rows }) =>
    lines(rows, (row) => `#<Person ${row.map((value, at) => `@${name(labels[at])}=${json(value)}`).join(", ")}>`),
  "C# initializer": eachPair(
    (label, value) => `    [${json(label)}] = ${json(value)},`,
    "var row = new Dictionary<string, string>\n{\n",
    "};",
  ),
  "Lua table": eachPair((label, value) => `  ${name(label)} = ${json(value)},`, "local row = {\n", "}"),
  INI: eachPair((label, value) => `${label} = ${value}`, "[person]\n"),
  "PowerShell list": eachPair((label, value) => `${label.padEnd(22)}: ${value}`, "\n"),
  "Spring properties": eachPair(
    (label, value) => `  <property name="${label}"><value>${xml(value)}</value></property>`,
    "<bean>\n",
    "</bean>",
  ),
  SOAP: eachPair(
    (label, value) => `  <m:${name(label)} xsi:type="xsd:string">${xml(value)}</m:${name(label)}>`,
    "<s:Body>\n",
    "</s:Body>",
  ),
  "Spark's show": ({ labels, rows }) => {
    const ruler = `+${labels.map(() => "-".repeat(36)).join("+")}+\n`;
    const print = (row: string[]): string => `|${row.map((cell) => cell.padStart(36)).join("|")}|`;
    return ruler + lines([labels], print) + ruler + lines(rows, print) + ruler;
  },
  "Gherkin examples": ({ labels, rows }) =>
    `  Examples:\n${lines([labels, ...rows], (row) => `    | ${row.join(" | ")} |`)}`,
  "curl form": eachPair(
    (label, value) => `  -F ${json(`${name(label)}=${value}`)} \\`,
    "curl https://example.org/people \\\n",
  ),
};

const numbered =
  (margin: (line: number) => string): ((text: string) => string) =>
  (text) =>
    text
      .replace(/\n$/, "")
      .split("\n")
      .map((line, at) => `${margin(at + 1)}${line}\n`)
      .join("");

export type Decorations = Record<string, (text: string) => string>;

/** Decorations that need only Node. */
export const DRAWN: Decorations = {
  none: (text) => text,
  "numbers and arrows": numbered((line) => `${String(line).padStart(6)}→`),
  "numbers and tabs": numbered((line) => `${line}\t`),
  "log prefix": numbered((line) => `2027-03-02T10:11:${10 + (line % 50)}.204Z INFO `),
  "docker compose": numbered(() => "\x1b[36mapi-1  | \x1b[0m"),
  comment: numbered(() => "// "),
  "mail quote": numbered(() => "> "),
  "a diff of a numbered file in colour": (text) =>
    `\x1b[36m@@ -0,0 +1,9 @@\x1b[m\n${numbered((line) => `\x1b[32m+\x1b[m${String(line).padStart(6)}\t`)(text)}`,
};
