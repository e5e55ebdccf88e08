import { expect, test } from "vitest";
import { runMatrix } from "../../../../bench/layouts/matrix.ts";
import { REPORTS } from "../../../../bench/layouts/reports.ts";
import { COLUMNS } from "../../../../bench/layouts/tables.ts";
import { Random } from "../../../../bench/train/random.ts";
import { createDetector } from "../../../../shared/detect/detector.ts";
import { expandSample } from "../../../../shared/detect/samples.ts";
import { scanText } from "../../../../shared/read/scan-text.ts";

const detector = createDetector();
const untagged = detector.without(["tagger"]);

test("layouts with no reader of their own hide their values, and give them back", async () => {
  let [values, leaked] = [0, 0];
  for await (const outcome of runMatrix(new Random(7), COLUMNS, REPORTS, { none: (text) => text })) {
    expect(outcome.restored, outcome.layout).toBe(true);
    values += outcome.values;
    leaked += outcome.leaked.length;
  }
  expect(leaked / values).toBeLessThan(0.02);
});

test.each([
  'ssn <- "«536904399»"',
  ' Surname: (string) (len=9) "«Brandulik»",',
  'await page.getByLabel("Password").fill("«vq8Lr2Tz0mWd»");',
  "WHERE dob IN ('«1984-07-19»', '«1990-04-05»')",
  "### Date of birth\n\n«1984-07-19»\n",
  "SELECT '«Brandulik»' AS last_name\n",
  "||plan||surname||\n|Gold|«Brandulik»|\n",
  "plan & last\\_name & dob \\\\\n\\hline\nGold & «Brandulik» & «1984-07-19» \\\\\n",
  "Members\nPlan\nSurname\nDOB\nGold\n«Brandulik»\n«1984-07-19»\nBasic\n«Olvenen»\n«1990-04-05»\nPage 1\n",
  "Phone\n24 hours\nSurname\nDOB\n«Brandulik»\n«1984-07-19»\n",
  's:3:"dob";s:10:"«1984-07-19»";',
  "on field 'dob': rejected value [«1984-07-19»]; codes [Past]",
  '{"text":"Date of birth","kind":"box","answer":"«1984-07-19»"}',
  "insert into t (plan, dob) values (?, ?)\nbinding parameter [2] as [DATE] - [«1984-07-19»]\n",
  "┌─plan─┬─dob────────┐\n│ Gold │ «1984-07-19» │\n└──────┴────────────┘\n",
  "Person { lname = «Brandulik», plan = Gold }",
  "cy.get('[data-cy=dob]').type('«1984-07-19»')",
  '{"dob":{"versions":[{"value":"«1984-07-19»"}]}}',
  "plan␟dob␞Gold␟«1984-07-19»␞",
  "Plan Surname Date Of Birth\ngold «Brandulik» «1984-07-19»\n",
  "<b>surname</b><b>dob</b><i>«Brandulik»</i><i>«1984-07-19»</i>",
  "DETAIL:  Key (plan, ssn)=(Gold, «536904399») already exists.",
  "sqlite> select plan, dob from people;\nGold|«1984-07-19»\n",
  '{"surname":{"rich_text":[{"plain_text":"«Brandulik»"}]},"dob":{"$eq":"«1984-07-19»"}}',
  '[["dob","=","«1984-07-19»"],["made","=","1999-01-04"]]',
  '{"A1":"dob","B1":"made","A2":"«1984-07-19»","B2":"1999-01-04"}',
  "[user]\n\tname = «olvenen brandulik»\n",
  "Person[address=«74 Vrirrath Wynd», plan=Gold]",
  "password -> «_Xk9#mP2$vL8q»",
  "Surname → «Brandulik»",
  "last_name | «Varga»",
  "last_name | «Young»",
  "CEF:0|a|b|1|2|c|3|cs1Label=Plan cs1=Gold cs2Label=Forename cs2=«Dvulvelik» cs3Label=Dob cs3=«23 Mar 1948»",
  "\x1b[32m+\x1b[m\x1b[32mCEF:0|a|b|1|2|c|3|cs2Label=Forename cs2=«Dvulvelik»\x1b[m\n",
  'password: "«!vault_x91»"',
  "password: «!vault_x91»",
  "mijn id kaart «SPECI2014»",
  // More than syntax may part a value from its label, and the value may come first.
  "ERROR 1062: Duplicate entry '«536904399»' for key 'members.ssn'",
  'assertEquals("«Brandulik»", member.getLastName());',
  'Typed "«mapleLamp25»" into the Password field',
  "«1984-07-19» (Date of birth)",
  "$ echo $DOB\n«1984-07-19»\n",
  "put-parameter --name /prod/tax_id --value «536904399» --type String",
  "Set last_name to «Brandulik»\n",
  'root[\'dob\'] changed from "«1984-07-19»" to "«1990-04-05»".',
  "dob: [-«1984-07-19»-]{+«1990-04-05»+}",
  "{Dob:{String:«1984-07-19» Valid:true}}",
  "fill_in 'Date of birth', with: '«1984-07-19»'",
  'expected dob to be nil, got "«1984-07-19»"',
  "[('«536904399»', 'TAX_ID'), ('Gold', 'PLAN')]",
  "Date of birth: ___«1984-07-19»___",
  "[12, 50, 80, 14] Tax id\n[99, 50, 80, 14] «536904399»\n",
  '["password":protected]=>\n  string(11) "«mapleLamp25»"\n',
  "[password:protected] => «mapleLamp25»\n[dob:User:private] => «1984-07-19»\n",
  "  dob | «1984-07-19» |\n  plan | Gold |\n",
  "api_key: «mapleLamp25»",
  "DB_PASSWORD=«tide4 lamp river»",
  "DB_PASSWORD=«tide4471» make clean all",
  // Rows are counted against a header in any punctuation.
  "[tax_id plan dob]\n[«536904399» gold «1984-07-19»]\n",
  "[*Surname*], [*Joined*], [*DOB*],\n[«Brandulik»], [2001-01-04], [«1984-07-19»],\n",
  "[tr][th]Surname[/th][th]DOB[/th][/tr]\n[tr][td]«Brandulik»[/td][td]«1984-07-19»[/td][/tr]\n",
  "#tax_id:plan:dob\n«536904399»:gold:«1984-07-19»\n",
  "surname:string,dob:date\n«Brandulik»,«1984-07-19»\n",
  "||Plan||Password||DOB||\n|Gold|«xK9|mP2vL8q»|«1984-07-19»|\n",
  // The cells beside a value are left alone.
  "last_name ........ «Brandulik»\nPlan ............. Gold\nTier ............. Silver\n",
  "id last_name city dob joined\n7 «Tervonik» Lisbon «1979-02-11» 2021-05-06\n",
  "||DB_PASSWORD||STATUS||\n|«Brandulik61!»|active|\n",
  "Field,Account\npassword,«48213377»\n",
  "Surname | Part\n------- | ----\n«Varga» | Valve\n",
  "last_name\tcity\tdob\thired\n«Varga»\tLisbon\t«1985-03-14»\t2019-04-01\n",
  "last_name  city    dob         hired\n«Varga»      Lisbon  «1985-03-14»  2019-04-01\n",
  '"last_name" "city" "dob" "hired"\n"1" "«Varga»" "Lisbon" "«1985-03-14»" "2019-04-01"\n',
  "Date Of Birth City Account Number\n«1985-03-14» San Diego «48213377»\n",
  "Id            1\nFirst_Name    «Dvulvelik»\nPlan          Gold\nTier          Silver\n",
  "<dt>Surname</dt><dd>«Brandulik»</dd><dt>Product</dt><dd>Copper Pipe</dd><dt>Town</dt><dd>Leeds</dd><dt>Size</dt>",
  // With no header, the cells that have a form of their own tell what their columns are.
  "«536-90-4399»,«1984-07-19»,2031-01-04\n«536-90-4398»,«1990-04-05»,2031-01-05\n«536904397»,«1971-11-30»,2031-01-06\n",
  "«ana@corvid.example»;«x7(Q!b2Zr#k2W»\n«bo@corvid.example»;«Jb-aU*q5Wd3$G»\n",
])("%j", (template) => {
  const { text, spans } = expandSample(template);
  expect(scanText(untagged, text)).toMatchObject(spans);
});

test.each([
  'surname = row.get("last_name", "Unknown")',
  'digest = password.encode("utf-8")',
  '{ssn: null, order: "48213377"}',
  '<input name="dob" min="1900-01-01">',
  '{"password":{"text":"Choose a new one"}}',
  "Phone\nOrder number\nTotal\n48213377\n",
  "-rwxr-xr-x 1 root root 31096 Jan 14 2023 x86_64-addr\n-rwxr-xr-x 1 root root 52400 Jan 14 2023 x86_64-ar\n",
  "select last_name from people;\nno such table: people\n",
  "Oak,1984-07-19\nElm,1990-04-05\n",
  "word,count\nhouse,123\npassword,18234\nsecret,9921\n",
  "local last_name city\necho Done\n",
  "[2024-01-05] dob field missing",
  "2024-01-05 12:00:01 [phone] request 48213377 done",
  '<Input label="Nachname" name="last_name" />',
  "app/models/last_name\nGemfile\n",
  "#define XA_FAMILY_NAME ((Atom) 64)",
  "api_key: keyfield32",
  "build 9fceb02d0ae598e95dc970b74767f19372d61acc 1714967435679123",
  "h1:Zr4kQ8vT2mXw9LbN5cHy/pw+Jd7Gs3Ve6Uo1Kf0Ra8Tz=",
  "WHERE dob > '1990-01-01'",
  'df[df["dob"] >= "1990-01-01"]',
  '<th data-key="last_name">Apellidos</th>',
  "Address [Step 2 of 4]",
  "invalid token 00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01",
  "First name\nLast name\nEmail\nCountry\nGermany\nFrance\nSpain\nItaly\nPoland\nSweden\n",
  "First name\nLast name\nCompany\nSubscribe\n",
  "Home\nContact\nAbout Us\nOur Team\nAcme Robotics\nCase Studies\nGoogle Play\nApp Store\n",
  "export API_TOKEN DB_PASSWORD\ngit checkout 9fceb02d0ae598e95dc970b74767f19372d61af8\n",
  "cert = refreshToken['x5t#S256'];",
  'a[title="struct syn::token::DotDotEq"]::before,\n',
])("nothing in %j", (text) => {
  expect(scanText(detector, text)).toEqual([]);
});
