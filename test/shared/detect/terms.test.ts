import { expect, test } from "vitest";
import { createDetector } from "../../../shared/detect/detector.ts";
import { expandSample } from "../../../shared/detect/samples.ts";
import { scanText } from "../../../shared/read/scan-text.ts";

const detector = createDetector();

function expectMarked(marked) {
  const { text, spans } = expandSample(marked);
  const valuesOf = (found) => found.map(({ start, end }) => text.slice(start, end));
  expect(valuesOf(scanText(detector, text).filter((finding) => !finding.public))).toEqual(valuesOf(spans));
}

const CODE = "total = price(item);\nship(total);\n";
const modes = ["log", "diff", "blame", "stash", "push"].map((mode) => `(defvar zorvath-${mode}-map nil\n`).join("");

test.each([
  ["Lisp", `${modes}(define-mode zorvath-klemp "Zorvath Klemp"\n`],
  ["a struct's fields", `${CODE}type Lock struct {\n\tStart int64\n\tLen   int64\n}`],
  ["a table of characters", "0x41 0x644 # ARABIC LETTER LAM\n0x42 0x627 # ARABIC LETTER ALEF\n0x43 0x7 # BELL\n"],
  ["a table of countries", '[{"alpha_2":"SV","name":"El Salvador"},{"alpha_2":"JO","name":"Jordan"}]'],
  ["the same, cut short", '{\n"alpha_2": "KN",\n"name": "Saint Kitts"\n},\n{\n"alpha_2": "TD",\n"name": "Chad"\n},\n{'],
  ["a schema's key", '{"properties":{"Arn":{"type":"string"}}}'],
  ["a resource name", "arn:aws:mobiletargeting:us-west-2:767671399759:secret:billing-a1b2c3"],
  ["a regular expression", '{"pattern":"^[A-Za-z]+:secret:[a-zA-Z0-9/_+]+$"}'],
  ["a package's log", "status installed base-passwd:amd64 3.6.1"],
  ["a type after a name", "struct Entry {\n    member_name: OsString,\n}"],
  [
    "a list of translations",
    ['"en">Visiting card', '"fr">carte', '"de">Elektronische Visitenkarte']
      .map((row) => `<comment xml:lang=${row}</comment>`)
      .join("\n"),
  ],
  ["a type after a secret's name", "struct Keys {\n  secret: BufferU8,\n  master_secret: BufferU8::read(r)?,\n}"],
  ["a field's name in a sentence", "With <tt>user[address][street]</tt>, the <tt>params</tt> hold the value."],
  ["a rare word in small letters in a string", `${CODE}formats = { "week": ":count vika", "sandybrown": 1 }`],
  [
    "a word of a translation that is in small letters too",
    `${CODE}set("same", "Ожидали равные.")\nset("other", "Не ожидали равные.")`,
  ],
  ["an import", "import java.net.ServerSocket\nimport shop3.internal.Pool"],
  ["a type after a label", "fn close(userid : u32) -> u32;"],
  ["a joined option", "$args = ['password' => '--password='.$settings['password']];"],
  ["a licence", "write to the Free Software\n * Foundation, Inc., 51 Franklin Street, Boston, MA 02110"],
])("%s holds nothing to hide", (_, text) => expectMarked(text));

test.each([
  `${CODE}// Copyright «Odile Varga»\nOVARGA_JSON_VERSION = ovarga::version();`,
  `${CODE}members = ["«Karlijn»"]`,
  `${CODE}user = find("«Charlie»")\ncharlie_count = 0\nopen("«charlie»_orders.csv")`,
  `${CODE}This fails for «Raj» but not for me.`,
  `${CODE}// «Julia» owns this module`,
  "<div>\n  <p>Hi,</p>\n  <p>I spoke with «Nakamura» about it.</p>\n  <p>Regards</p>\n</div>",
  '{"name":"«Maria Garcia»","iso_code":"DE","iata":"LHR"}',
  "Customer: «Odile Standard»\nAll times are in Pacific Standard Time.",
  'password = "«sunshine!»"\nWe walked in the sunshine.',
])("only the marked values are hidden in %s", expectMarked);

test.each([
  "氏名,電話番号,住所\n«山田太郎»,«090-1234-5678»,«東京都渋谷区神南1-2-3»",
  "Telefonnummer",
  "Фамилия;Отчество;Телефон",
  '{"customer":"Kunde","last_name":"Nachname"}',
  "Sobrenome: «Nascimento»",
  '{"apellido":"«Calle»"}',
])("tells a label from a name in %s", (marked) => expectMarked(marked));
