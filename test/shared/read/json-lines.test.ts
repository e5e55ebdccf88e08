import { expect, test } from "vitest";
import { createDetector } from "../../../shared/detect/detector.ts";
import { bodyDocument } from "../../../shared/protocols/http/body.ts";

test("other lines among lines of JSON are read together", () => {
  const [passage] = bodyDocument("text", '{"id":1}\n{"id":2}\nplan,dob\nGold,1985-03-14\n', "tool", {}).passages;
  expect(passage.scan(createDetector()).flatMap(({ findings }) => findings)).toMatchObject([{ type: "birth_date" }]);
});
