// What databases, frameworks and directories make of records.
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

export const FRAMEWORKS: Printers = {
  "SQL*Plus": ({ labels, rows }) =>
    `${lines([labels.map((label) => name(label).toUpperCase()), labels.map(() => "-".repeat(36)), ...rows], (row) => padded(row, " "))}\n${rows.length} rows selected.\n`,
  "ClickHouse's Pretty": ({ labels, rows }) =>
    `┌─${labels.map((label) => name(label).padEnd(36, "─")).join("─┬─")}─┐\n${lines(rows, (row) => `│ ${padded(row, " │ ")} │`)}└─${labels.map(() => "─".repeat(36)).join("─┴─")}─┘\n`,
  "ClickHouse's names and types": ({ labels, rows }) =>
    lines([labels, labels.map(() => "String"), ...rows], (row) => row.map((cell) => json(cell)).join()),
  "a tibble": ({ labels, rows }) =>
    `# A tibble: ${rows.length} × ${labels.length}\n  ${padded(labels.map(name), " ")}\n  ${padded(
      labels.map(() => "<chr>"),
      " ",
    )}\n${rows.map((row, at) => `${at + 1} ${padded(row, " ")}\n`).join("")}`,
  "kubectl describe": eachPair((label, value) => `      ${`${name(label)}:`.padEnd(24)}${value}`, "    Environment:\n"),
  "Ansible's debug": eachPair(
    (label, value) => `ok: [web1] => (item={'key': ${python(label)}, 'value': ${python(value)}})`,
  ),
  "Elixir's struct": eachRow((cells) => `%Shop.Person{${joined(cells, (label, value) => `${label}: ${json(value)}`)}}`),
  "C#'s record": eachRow((cells) => `Person { ${joined(cells, (label, value) => `${label} = ${value}`)} }`),
  "Dart's map": eachRow((cells) => `flutter: {${joined(cells, (label, value) => `${label}: ${value}`)}}`),
  "JavaScript's Map": eachRow(
    (cells) => `Map(${cells.length}) { ${joined(cells, (label, value) => `${python(label)} => ${python(value)}`)} }`,
  ),
  FormData: eachPair((label, value) => `form.append(${python(name(label))}, ${python(value)});`),
  Cypress: eachPair((label, value) => `cy.get('[data-cy=${name(label)}]').type(${python(value)})`),
  "Django's query dict": eachRow(
    (cells) => `<QueryDict: {${joined(cells, (label, value) => `${python(label)}: [${python(value)}]`)}}>`,
  ),
  "a GraphQL mutation": eachRow(
    (cells) =>
      `mutation { addPerson(input: {${joined(cells, (label, value) => `${label}: ${json(value)}`, " ")}}) { id } }`,
  ),
  "a stored procedure": eachRow(
    (cells) => `EXEC dbo.AddPerson ${joined(cells, (label, value) => `@${label} = N${sql(value)}`)};`,
  ),
  "Entity Framework's log": eachRow(
    (cells) =>
      `Executed DbCommand (3ms) [Parameters=[${joined(cells, (label, value) => `@${label}=${sql(value)} (Size = 64)`)}]]`,
  ),
  "Lucene's query": eachRow((cells) => joined(cells, (label, value) => `${label}:${json(value)}`, " AND ")),
  "an LDAP filter": eachRow((cells) => `(&${joined(cells, (label, value) => `(${label}=${value})`, "")})`),
  "syslog's structured data": eachRow(
    (cells) =>
      `<14>1 - web1 shop - - [person@32473 ${joined(cells, (label, value) => `${label}=${json(value)}`, " ")}] saved`,
  ),
  "a form's email": eachPair((label, value) => `${label} *\n    ${value}\n`, "New submission\n\n"),
  "a numbered list": (table) =>
    pairs(table)
      .map(([label, value], at) => `${at + 1}. ${label} — ${value}\n`)
      .join(""),
  "CSV after a title": ({ labels, rows }) =>
    `sep=,\nExported people\n\n${lines([labels, ...rows], (row) => row.map(csv).join())}`,
  "Confluence's storage": eachPair((label, value) => `<ac:parameter ac:name="${label}">${xml(value)}</ac:parameter>`),
  "SAML's attributes": eachPair(
    (label, value) => `<saml:Attribute Name="${label}">\n  ${tags("saml:AttributeValue", [value])}\n</saml:Attribute>`,
  ),
  "Windows's event data": eachPair(
    (label, value) => `  <Data Name='${label}'>${xml(value)}</Data>`,
    "<EventData>\n",
    "</EventData>",
  ),
  "Cognito's attributes": (table) =>
    json({ UserAttributes: pairs(table).map(([label, Value]) => ({ Name: `custom:${name(label)}`, Value })) }, null, 4),
  "Jira's changelog": (table) =>
    json({
      items: pairs(table).map(([field, value]) => ({ field, fieldtype: "custom", fromString: null, toString: value })),
    }),
  "HubSpot's properties": (table) =>
    json(
      recordsOf(table).map((record) => ({
        properties: Object.fromEntries(
          Object.entries(record).map(([label, value]) => [label, { versions: [{ value, "source-type": "API" }] }]),
        ),
      })),
    ),
  "Monday's columns": (table) =>
    json({ column_values: pairs(table).map(([title, text]) => ({ id: "text7", column: { title }, text })) }),
  "Redshift's Data API": ({ labels, rows }) =>
    json({
      Records: rows.map((row) => row.map((stringValue) => ({ stringValue }))),
      ColumnMetadata: labels.map((label) => ({ label, name: label })),
    }),
};
