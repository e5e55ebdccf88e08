// The last layouts that were scored before their misses were read. A new figure needs new ones.
import {
  csv,
  eachPair,
  eachRow,
  joined,
  json,
  lines,
  name,
  type Printers,
  padded,
  pairs,
  python,
  sql,
  tags,
  xml,
} from "./printing.ts";
import { recordsOf } from "./tables.ts";

export const HELD_OUT_WRITTEN: Printers = {
  cqlsh: ({ labels, rows }) =>
    `\n ${padded(labels.map(name), " | ")}\n${labels.map(() => "-".repeat(38)).join("+")}\n${lines(rows, (row) => ` ${row.map((cell) => cell.padStart(36)).join(" | ")}`)}\n(${rows.length} rows)\n`,
  "DuckDB's box": ({ labels, rows }) => {
    const print = (row: string[]): string => `│ ${padded(row, " │ ")} │`;
    return `${lines([labels, labels.map(() => "varchar")], print)}├${labels.map(() => "─".repeat(38)).join("┼")}┤\n${lines(rows, print)}`;
  },
  "ClickHouse's Vertical": eachPair((label, value) => `${`${name(label)}:`.padEnd(22)}${value}`, "Row 1:\n──────\n"),
  "Snowflake's MERGE": eachRow(
    (cells) =>
      `MERGE INTO people USING src ON id = 7 WHEN NOT MATCHED THEN INSERT (${joined(cells, (label) => label)}) VALUES (${joined(cells, (_, value) => sql(value))});`,
  ),
  "Laravel's dump": eachPair(
    (label, value) => `    ${json(label)} => ${json(value)}`,
    "App\\Person {#412\n  #attributes: array:4 [\n",
    "  ]\n}",
  ),
  "Awesome Print": eachPair((label, value) => `${`:${name(label)}`.padStart(26)} => ${json(value)},`, "{\n", "}"),
  "a debugger's variables": eachPair((label, value) => ` ${name(label)} = {String@1042} ${json(value)}`),
  "PyCharm's variables": eachPair((label, value) => ` ${python(label)} = {str} ${python(value)}`),
  "Haskell's show": eachRow((cells) => `Person {${joined(cells, (label, value) => `${label} = Just ${json(value)}`)}}`),
  "Kotlin's data class": eachRow((cells) => `Person(${joined(cells, (label, value) => `${label}=${value}`)})`),
  "Objective-C's dictionary": eachPair((label, value) => `    @${json(label)} : @${json(value)},`, "@{\n", "}"),
  "PowerShell's object": eachRow((cells) => `@{${joined(cells, (label, value) => `${label}=${value}`, "; ")}}`),
  "PowerShell's parameters": eachRow(
    (cells) => `New-Person ${joined(cells, (label, value) => `-${label} ${sql(value)}`, " ")}`,
  ),
  HTTPie: eachRow(
    (cells) => `http POST example.org/people ${joined(cells, (label, value) => `${label}=${json(value)}`, " ")}`,
  ),
  "a cookie jar's repr": eachPair(
    (label, value) => `Cookie(version=0, name=${python(name(label))}, value=${python(value)}, port=None)`,
  ),
  "ADO.NET's parameters": eachPair(
    (label, value) => `command.Parameters.AddWithValue(${json(`@${name(label)}`)}, ${json(value)});`,
  ),
  "Robot Framework": eachPair((label, value) => `    Input Text    id=${name(label)}    ${value}`),
  "zap's console": (table) =>
    lines(
      recordsOf(table).map((record) => [json(record).replaceAll('":"', '": "')]),
      ([fields]) => `INFO\tshop/save.go:41\tsaved\t${fields}`,
    ),
  CEF: eachRow(
    (cells) =>
      `CEF:0|Shop|Web|1.0|100|saved|3|${cells.map(([label, value], at) => `cs${at + 1}Label=${label} cs${at + 1}=${value}`).join(" ")}`,
  ),
  "a chat's summary": eachPair((label, value) => `✅ _${label}_: \`${value}\``),
  "Markdown's front matter": eachPair((label, value) => `${name(label)} = ${json(value)}`, "+++\n", "+++"),
  "a CSV with a comment for a header": ({ labels, rows }) =>
    `# ${lines([labels, ...rows], (row) => row.map(csv).join())}`,
  "Bootstrap's rows": eachPair(
    (label, value) =>
      `<div class="row"><div class="col-4 text-muted">${label}</div><div class="col">${xml(value)}</div></div>`,
  ),
  KML: eachPair(
    (label, value) => `  <Data name="${label}">${tags("value", [value])}</Data>`,
    "<ExtendedData>\n",
    "</ExtendedData>",
  ),
  "a form's XFDF": eachPair(
    (label, value) => `<field name="${label}">\n${tags("value", [value])}\n</field>`,
    "<fields>\n",
    "</fields>",
  ),
  "Gmail's headers": (table) =>
    json({
      payload: {
        headers: pairs(table).map(([label, value]) => ({ name: `X-${name(label).replaceAll("_", "-")}`, value })),
      },
    }),
  "ServiceNow's records": (table) =>
    json({
      result: recordsOf(table).map((record) =>
        Object.fromEntries(
          Object.entries(record).map(([label, value]) => [`u_${name(label)}`, { display_value: value, value }]),
        ),
      ),
    }),
  "Calendly's answers": (table) =>
    json({
      questions_and_answers: pairs(table).map(([question, answer], position) => ({ question, answer, position })),
    }),
  "Google Analytics's report": ({ labels, rows }) =>
    json({
      dimensionHeaders: labels.map((label) => ({ name: label })),
      rows: rows.map((row) => ({ dimensionValues: row.map((value) => ({ value })) })),
    }),
  "Neo4j's HTTP API": ({ labels, rows }) =>
    json({ results: [{ columns: labels, data: rows.map((row) => ({ row, meta: row.map(() => null) })) }] }),
};
