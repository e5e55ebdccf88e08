import { expect, test } from "vitest";
import { readPolicyFile } from "../../shared/policy/file.ts";
import { parsePolicy } from "../../shared/policy/parse.ts";

test.each(["\n", "\r\n", "\r"])("a byte-order mark, comments and trailing commas are fine with line ends %j", (end) => {
  const lines = ["\uFEFF// Ours", "{", '  "budget": { /* less */ "session": 5, },', '  "secrets": ["A",],', "}"];
  const { source, problems } = readPolicyFile(lines.join(end));
  expect([source, problems]).toEqual([{ budget: { session: 5 }, secrets: ["A"] }, []]);
});

test.each([
  ["", 1, 1, "empty"],
  ["// nothing", 1, 11, "A value should come"],
  ["null", 1, 1, "one JSON object"],
  ['{\n "a": 1\n "b": 2}', 3, 2, "comma"],
  ["{\n “mode”: 1}", 2, 2, "straight double quotes"],
  ['{"pattern": "O_\\d"}', 1, 13, "Double each backslash"],
  ['{"rules": [{"id": "a",\r\n"id": "b"}]}', 2, 1, "$.rules[0].id: is written twice"],
  ["{}\n}", 2, 1, "ended before this"],
  [`{"a":${"[".repeat(100_000)}`, 1, 1, "nested too deeply"],
])("a file that cannot be read gets its line and cause: %#", (text, line, column, cause) => {
  expect(readPolicyFile(text).problems).toEqual([{ line, column, message: expect.stringContaining(cause) }]);
});

test("a setting that is missing is reported at the object that lacks it", () => {
  const file = readPolicyFile('{"upstreams": {\n  "crm": {"protocol": "http"}}}');
  const { problems } = parsePolicy(file.source) as any;
  expect(problems.map(file.locate)).toMatchObject([
    { line: 2, column: 3, message: expect.stringContaining("crm.url: is missing") },
  ]);
});
