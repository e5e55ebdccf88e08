import { expect, test } from "vitest";
import { runMatrix } from "../../../../bench/layouts/matrix.ts";
import { COLUMNS } from "../../../../bench/layouts/tables.ts";
import { DRAWN, WRITTEN } from "../../../../bench/layouts/written.ts";
import { Random } from "../../../../bench/train/random.ts";
import { createDetector } from "../../../../shared/detect/detector.ts";
import { expandSample } from "../../../../shared/detect/samples.ts";
import { scanText } from "../../../../shared/read/scan-text.ts";

const detector = createDetector();

test.each(Object.entries(WRITTEN))(
  "%s hides its values behind every decoration, and gives them back",
  async (name, print) => {
    const faults = [];
    for await (const outcome of runMatrix(new Random(7), COLUMNS, { [name]: print }, DRAWN)) {
      if (outcome.leaked.length > 0 || !outcome.restored) faults.push(outcome);
    }
    expect(faults).toEqual([]);
  },
);

test.each([
  " id | last_name |  password\n----+-----------+------------\n  1 | «Brandulik» | «k7|Lm2xPzq»\n(1 row)\n",
  "-[ RECORD 1 ]-------\nlast_name | «Brandulik»\nplan      | Gold\n",
  "+-----------+\n| ssn       |\n+-----------+\n| «536904399» |\n+-----------+\n",
  "id  last_name  dob       \n--  ---------  ----------\n1              «1985-03-14»\n2   «Brandulik»  «1990-04-05»\n",
  "  First Name Passport Number\n0       «Hope»        «X6472232»\n",
  "last_name = «Brandulik»\n      ssn = «536904399»\n",
  "COPY public.people (id, surname) FROM stdin;\n1\t«Brandulik»\n2\t\\N\n\\.\n",
  "CREATE TABLE t (id int, total numeric(8, 2), ssn text);\nINSERT INTO t VALUES(1,2.5,'«536904399»');",
  "{'date_of_birth': datetime.date(«1985, 3, 14»), 'visits': 3}",
  '- row "Surname Plan":\n  - columnheader "Surname"\n  - columnheader "Plan"\n- row "x":\n  - cell "«Brandulik»"\n  - cell "Gold"\n',
  '- textbox "Date of birth" [ref=e4]: «03/14/1985»\n- button "Save"\n',
  '{"headers":[{"name":"Accept","value":"text/html"},{"name":"X-Api-Key","value":"«{{a-f0-9:32}}»"}]}',
])("%j", (template) => {
  const { text, spans } = expandSample(template);
  expect(scanText(detector, text)).toMatchObject(spans);
});

test.each([
  "  Column   |         Type\n-----------+-----------------------\n last_name | character varying(40)\n password  | text\n",
  "last_name    object\npassword     object\ndtype: object\n",
  '{"columns":["last_name","password"],"types":["VARCHAR","VARCHAR"],"rows":[]}',
  '[["password","confirm"],["surname","city"]]',
  '[{"label":"First name","value":"first_name"},{"label":"Phone","value":"phone"}]',
  "INSERT INTO people (last_name, password) VALUES (?, crypt($2, gen_salt('bf')));",
  "<label>First name</label><input name=first_name><button>Continue</button>",
  "enum {\n\tATTR_TOKEN,\t/* u32 */\n\tATTR_SADDR4,\t/* be32 */\n};\n",
  "def cache(o):\n    pass\n\nlocal(a=1)\n",
  "if not password:\n    return fail(401)\n",
])("nothing in %j", (text) => {
  expect(scanText(detector, text)).toEqual([]);
});
