import { expect, test } from "vitest";
import { createDetector } from "../../../shared/detect/detector.ts";
import { resultRulesOf } from "../../../shared/policy/tools/payload-rules.ts";
import { bodyDocument } from "../../../shared/protocols/http/body.ts";
import { policyOf } from "../support.ts";

const { localTools } = policyOf({ localTools: { rows: { results: { fields: { "$.alias": "drop" } } } } }).settings;
const rules = { payload: resultRulesOf(localTools.rows.results) };

test("the rules for fields reach lines of JSON in a tool's text", () => {
  const lines = '{"id":1,"alias":"zqx"}\n{"id":2,"alias":"wvu"}\n(2 rows)';
  const document = bodyDocument("json", JSON.stringify(lines), "tool", rules);
  expect(JSON.parse(document.write([""]))).toBe('{"id":1}\n{"id":2}\n(2 rows)');
});

test("other lines among them are read together", () => {
  const [passage] = bodyDocument("text", '{"id":1}\n{"id":2}\nplan,dob\nGold,1985-03-14\n', "tool", {}).passages;
  expect(passage.scan(createDetector()).flatMap(({ findings }) => findings)).toMatchObject([{ type: "birth_date" }]);
});
