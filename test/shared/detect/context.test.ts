import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findByField } from "../../../shared/detect/context/fields.ts";
import { settleOverlaps } from "../../../shared/detect/overlaps.ts";
import { findByLabels } from "../../../shared/detect/records/layouts.ts";
import { expandSample } from "../../../shared/detect/samples.ts";

const MARKERS = [
  "[EMAIL_k3f9x2ab]",
  "[PERSON]",
  "[PHONE_12345678]",
  "[X_REDACTED]",
  "138****8000",
  "张****",
  "****5527",
];
const KEYS = [
  "first_name",
  "address1",
  "phone",
  "ssn",
  "card_number",
  "username",
  "diagnosis",
  "salary",
  "姓名",
  "地址",
];

describe("fields", () => {
  test.each([
    ["firstName", "Odile", "person"],
    ["customer_name", "bram okonkwo", "person"],
    ["emergencyContactName", "Seán O'Brien", "person"],
    ["surname", "Test", "person"],
    ["last_name", "Ng", "person"],
    ["last_name", "Na", "person"],
    ["user_name", "Noor Castellan", "person"],
    ["patient", "Dara Whitlock", "person"],
    ["收货人姓名", "欧阳娜", "person"],
    ["address2", "Suite 217", "address"],
    ["addressLine2", "4B", "address"],
    ["shipping_address", "Lindenweg 12, 10115 Berlin", "address"],
    ["address", "12 rue de la paix, paris", "address"],
    ["家庭住址", "杭州市西湖区文三路90号", "address"],
    ["DOB", "1990-04-05T00:00:00Z", "birth_date"],
    ["dateOfBirth", "5 April 1990", "birth_date"],
    ["phone_numbers", "5550132", "phone"],
    ["手机号码", "12345678901", "phone"],
    ["ssn", "000000001", "national_id"],
    ["passportNo", "X4417093", "national_id"],
    ["cardNumber", "1234 5678 9012 3456", "card"],
    ["account_number", "31926819", "bank_account"],
    ["username", "kofi_m", "username"],
    ["lat", "37.7749", "coordinates"],
    ["annual_income", "85000", "income"],
    ["diagnosis", "Type 2 diabetes", "health"],
    ["diagnosis", "E11.9", "health"],
    ["政治面貌", "群众", "politics"],
  ])("%s: %s is %s", (field, value, type) => {
    expect(findByField(value, { field })).toMatchObject({ start: 0, end: value.length, type });
  });

  test.each([
    ["first_name", "string"],
    ["first_name", "The customer's first name"],
    ["first_name", "{{firstName}}"],
    ["last_name", "N/A"],
    ["file_name", "Annual Report"],
    ["customer", "cus_9s6XKzkNRiz8i3"],
    ["customer", "Acme Ltd"],
    ["address", "0x7ffee4c0"],
    ["address", "localhost:8080"],
    ["memory_address", "12 High Bank"],
    ["dob", "YYYY-MM-DD"],
    ["has_phone", "1234567"],
    ["phone", "iPhone 15"],
    ["card", "credit_card_4421486"],
    ["net_income", "4200000"],
    ["username", "postgres"],
    ["device_id", "0"],
    ["constructor", "Odile"],
  ])("%s: %s is nothing", (field, value) => {
    expect(findByField(value, { field })).toBeUndefined();
  });

  test("a name is a person's only when its surroundings say so", () => {
    const type = (place) => findByField("Harbour Light", { field: "name", ...place })?.type;
    expect(type({ parent: "passengers" })).toBe("person");
    expect(type({ siblings: ["id", "name", "email"] })).toBe("person");
    expect(type({ siblings: ["name", "age", "description", "email"] })).toBe("person");
    expect(type({})).toBeUndefined();
    expect(type({ parent: "function", siblings: ["name", "arguments"] })).toBeUndefined();
    expect(type({ siblings: ["name", "phone", "rating"] })).toBeUndefined();
    expect(type({ parent: "customer", definition: true })).toBeUndefined();
  });

  test("a key may need its parent", () => {
    expect(findByField("Odile", { field: "first", parent: "name" })?.type).toBe("person");
    expect(findByField("X4417093", { field: "number", parent: "passport" })?.type).toBe("national_id");
    expect(findByField("Odile", { field: "first", parent: "page" })).toBeUndefined();
  });
});

describe("labels and tables", () => {
  test.each([
    "Name: «Odile Varga»\nDate of Birth: «05/04/1990»\nAddress: «12 Elm Street, Leeds LS1 4AB». Thanks",
    "Patient Name: «Ludwig van der Berg» Phone: «555 0132 99»",
    "- **Last name:** «Okonkwo»\n- **Phone (home)**: «5550132»",
    "姓名：«王芳»性别：女，住址：«成都市武侯区科华路8号»，电话：«85551234»",
    "收件人:«李雷» 手机:«12345678901»",
    "姓　名：«王芳»",
    "{'first_name': '«mia»', 'last_name': \"«O'Neil»\", 'status': 'Gold'}",
    String.raw`"{\"name\": \"«Kofi Mensah»\", \"age\": 41}"`,
    'User(first_name="«Ines»", is_active=True)',
    "<customer><name>«Petra Lind»</name><ns:LastName>«Lind»</ns:LastName></customer>",
    '<phone type="home">«5550132»</phone>',
    "/signup?first_name=«ines»&plan=pro",
    "FIRST_NAME=«Ines»",
    "customer:\n  name: «yusuf lindqvist»\n  tier: gold",
    '\ufeff"Full Name","Email","Street Address"\r\n"«Varga, Odile»",o@x.example,"«12 Elm St,\r\nLeeds»"\r\n«Bo Li»,,\r\n',
    "Export of 3 May\n\nid;Vorname;Nachname\n1;«Lotte»;«Birk»\n\n2;«Jan»;«Kurz»\n\nid;sku;price\n3;Red Mug;4",
    "姓名\t部门\t出生日期\n«王芳»\t财务\t«1990-04-05»",
    "| 姓名 | 成绩 |\n|---|---|\n| «李雷» | 90 |",
    "| Name | Age |\n|:--|--:|\n| **«Noor Castellan»** | 34 |\n\nDone, thanks",
    "| Field | Value |\n|---|---|\n| First name | «Dara» |\n| Phone | «5550132» |\n| Plan | Gold |",
    "Import these: name, age\n«Ada Obi», 31\nThen stop.",
  ])("%j", (template) => {
    const { text, spans } = expandSample(template);
    const found = settleOverlaps(findByLabels(text)).map(({ start, end }) => text.slice(start, end));
    expect(found).toEqual(spans.map(({ start, end }) => text.slice(start, end)));
  });

  test.each([
    "interface User { firstName: string; lastName: Name; phone: number }",
    "first_name = models.CharField(max_length=30)\nlast_name=last_name,\nsurname: Optional[str]",
    "{ firstName: user.firstName, lastName: DEFAULT_NAME, username: login }",
    "def greet(first_name: str,\n          last_name: str\n):",
    "steps:\n  - name: Run Tests\n    run: npm test",
    "Name: Flask Login\nVersion: 0.6.3\nAuthor-email: x",
    '{"name": "Desk Lamp", "price": 12}',
    "first_name: The first name of the passenger",
    "the address: all 8 groups, each padded to 4 hex digits",
    "name,price\nDesk Lamp,12",
    "r'A_UserName|A_WinDir|'\nr'Clipboard|ComSpec|'",
    "@FLAG_REV_ADDR: Use 4 frames on a link",
    "[Key in MemberName]: Extract<Member>",
    "| Name | Type | Description |\n|---|---|---|\n| Max Size | int | The limit |",
    "Please give your name, phone, and how you will pay.\nWe take cards, gift cards, or cash.",
    "请输入姓名：然后点击提交按钮",
  ])("finds nothing in %j", (text) => {
    expect(findByLabels(text)).toEqual([]);
  });

  test("Weir's own markers are never values", () => {
    for (const key of KEYS) {
      for (const marker of MARKERS) {
        expect(findByField(marker, { field: key })).toBeUndefined();
        for (const text of [
          `${key}: ${marker}`,
          `${key}=${marker}`,
          `"${key}": "${marker}"`,
          `${key},id\n${marker},1`,
        ]) {
          expect(findByLabels(text), text).toEqual([]);
        }
      }
    }
  });

  test("any text gives findings that lie inside it", () => {
    const piece = fc.constantFrom(...KEYS, "name", "Ada Obi", "王芳", "5550132", ...":：=<>/,;|\t\n\r\"' *\\");
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 40, size: "max" }), (pieces) => {
        const text = pieces.join("");
        return findByLabels(text).every(({ start, end }) => start >= 0 && start < end && end <= text.length);
      }),
      { seed: 4, numRuns: 2000 },
    );
  });

  test("a long table is read to its end", () => {
    expect(findByLabels(`last_name,id\n${"Varga,1\n".repeat(20_000)}`)).toHaveLength(20_000);
  });
});
