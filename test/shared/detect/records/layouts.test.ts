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
  "data:\n  - [«Brandulik», «1985-03-14»]\n  - [«Okafor», «1979-06-23»]\nheaders: [last_name, dob]\n",
  "BEGIN:VCARD\r\nADR;TYPE=home:;«Flat 2»;«41 Alder Road»;Fairview;OR;97024;USA\r\nEND:VCARD",
  "[(7, '«ov@acme.io»', '«1985-03-14»'), (8, '«pn@acme.io»', '«1979-06-23»')]",
  "first_name: «محمد»\nLast name: «כהן»\nName: «สมชาย ใจดี»\nCustomer: «राहुल शर्मा»\n",
  '{"address":"«شارع التحرير 15، القاهرة»","first_name":"الاسم الأول","backup_codes":["«4821-9931»"]}',
  "last_name = «Brandulik»\n      ssn = «536904399»\n",
  "COPY public.people (id, surname) FROM stdin;\n1\t«Brandulik»\n2\t\\N\n\\.\n",
  "CREATE TABLE t (id int, total numeric(8, 2), ssn text);\nINSERT INTO t VALUES(1,2.5,'«536904399»');",
  "{'date_of_birth': datetime.date(«1985, 3, 14»), 'visits': 3}",
  '- row "Surname Plan":\n  - columnheader "Surname"\n  - columnheader "Plan"\n- row "x":\n  - cell "«Brandulik»"\n  - cell "Gold"\n',
  '- textbox "Date of birth" [ref=e4]: «03/14/1985»\n- button "Save"\n',
  '{"headers":[{"name":"Accept","value":"text/html"},{"name":"X-Api-Key","value":"«{{a-f0-9:32}}»"}]}',
  " id │ ssn       │ plan\n────┼───────────┼─────\n 1  │ «536904399» │ Gold\n",
  "┌───────────┬─────┐\n│ last_name ┆ ssn │\n╞═══════════╪═════╡\n│ «Brandulik» ┆ «536904399» │\n",
  "│ (index) │ dob │\n├─────────┼─────┤\n│ 0       │ '«1985-03-14»' │\n",
  "LastName  Password\n--------  --------\n«Brandulik» «vq8Lr2Tz0mWd»\n",
  "id,surname,Bonus 2024,2025-Q1\n7,«Brandulik»,12,4\n",
  "| id | dob | Note: internal |\n|---|---|---|\n| 7 | «1985-03-14» | x |\n",
  "plan,nationalId\nGold,«612 48 2173»\n",
  "columns: [last_name, password]\nrows:\n  - [«Brandulik», «vq8Lr2Tz0mWd»]\n",
  "columns:\n- name: plan\n  type: text\n- name: password\n  type: text\nrows:\n- - Gold\n  - '«vq8Lr2Tz0mWd»'\n- - Basic\n  - «Zt5nB8xq1LmC»\n",
  "- - plan\n  - password\n- - Gold\n  - «vq8Lr2Tz0mWd»\n",
  "- {name: DB_PASSWORD, value: «vq8Lr2Tz0mWd»}\n",
  "@@ -1,2 +1,2 @@\n - name: DB_PASSWORD\n-  value: «vq8Lr2Tz0mWd»\n+  value: «Zt5nB8xq1LmC»\n",
  "args:\n  - --db-password\n  - «vq8Lr2Tz0mWd»\n  - --port=5432\n",
  '{"args":["-y","server","--api-key","«{{a-f0-9:32}}»","--port","8080"]}',
  "MERGE INTO t USING s ON t.id = 7 WHEN NOT MATCHED THEN INSERT (plan, dob) VALUES ('Gold', '«1984-07-19»');",
  '{"dimensionHeaders":[{"name":"dob"}],"rows":[{"dimensionValues":[{"value":"«1984-07-19»"}]}]}',
  "add-user --last-name «Brandulik»",
  'user.setLastName("«Brandulik»");',
  'User { password: Some("«vq8Lr2Tz0mWd»") }',
  "SELECT * FROM t WHERE last_name LIKE '«Brandulik»%';",
  '{:last-name "«Brandulik»"}',
  "Array\n(\n    [password] => «vq8Lr2Tz0mWd»\n)\n",
  '  ["password"]=>\n  string(12) "«vq8Lr2Tz0mWd»"\n',
  '  ~ password = "«vq8Lr2Tz0mWd»" -> "«Zt5nB8xq1LmC»"\n',
  '1) "password"\n2) "«vq8Lr2Tz0mWd»"\n',
  'run("INSERT INTO t (made, last_name, password) VALUES (now(), %s, %s)", ("«Brandulik»", "«vq8Lr2Tz0mWd»"))',
  "apiVersion: v1\ndata:\n  db: «dnE4THIyVHowbVdk»\nkind: Secret\n---\napiVersion: v1\ndata:\n  db: dnE4THIyVHowbVdr\nkind: ConfigMap\n",
  '{"data":{"db":"«dnE4THIyVHowbVdk»"},"kind":"Secret","metadata":{"name":"shop"}}',
  "PID|1||«73920184»^^^HOSP^MR||«Brandulik»^«Olvenen»||«19840719»|F\r",
  '<name><family value="«Brandulik»"/></name><birthDate value="«1984-07-19»"/>',
  '<node text="«536904399»" resource-id="com.shop:id/ssn" />',
  '{"type":{"text":"Medical Record Number"},"value":"«73920184»"}',
  '[{"op":"replace","path":"/user/ssn","value":"«536904399»"},{"field":"dob","new":"«1984-07-19»"}]',
  "id=1&Patient+Name=«Olvenen+K.+Brandulik»&plan=Gold",
  "DOB:«07/19/1984»Plan:Gold",
  '{"passwd":"«YFC{d}yh7Vn5XqHry»"}',
  "- name: DB_PASSWORD\n  value: >-\n    «vq8Lr2Tz0mWd»\n",
  'expect(user.lastName).toBe("«Brandulik»");',
  "My date of birth is «oh three fourteen nineteen eighty five».",
  'kind: Secret\nstringData:\n  port: "5432"\n  mode: production\n  DB: «vq8Lr2Tz0mWd»\n',
  'log: body="{\\"name\\":\\"DB_PASSWORD\\",\\"value\\":\\"«vq8Lr2Tz0mWd»\\"}"',
  "stdout='id,dob,plan\\n1,«1984-07-19»,Gold\\n'",
  '{"schema":{"fields":[{"name":"plan"},{"name":"password"}]},"data":{"values":[["Gold"],["«vq8Lr2Tz0mWd»"]]}}',
  "app.plan=Gold\napp.address=«Flat 2, 86 Vrirrath Close»\n",
  "id visits acct_no \n-- ------ ----------\n1  12     «0031261594»\n",
  '{"name":"Acct No","text_value":"«0061089985»"}',
  "Plan            : Gold\nAcctNo          : «0072805718»\n",
  '<m:password xsi:type="xsd:string">«vq8Lr2Tz0mWd»</m:password>',
  'curl -F "dob=«17 Mar 1939»" -F "plan=Gold"',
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
  "NAME          STATUS   AGE\ndefault       Active   14d\nkube-system   Active   14d\n",
  '{"order":[["last_name","ASC"],["first_name","DESC"]]}',
  'fields = ["first_name", "last_name"]\nlabels = ["Given", "Family"]\n',
  "Last name\nFirst name\nSubmit\n",
  "Pass --password or --api-key to sign in.\n",
  '<font name="x"><family value="Arial"/></font>',
])("nothing in %j", (text) => {
  expect(scanText(detector, text)).toEqual([]);
});
