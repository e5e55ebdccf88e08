import { expect, it } from "vitest";
import { parseJson } from "../../shared/base/json/parse.ts";
import { modelReadingRules } from "../../shared/protocols/model-request.ts";
import { chat } from "../../shared/protocols/openai/chat.ts";
import { readJson } from "../../shared/read/document.ts";
import { policyOf } from "../shared/support.ts";

const parameters = { properties: { born: { type: "string", format: "date" }, unit: { enum: ["kg", 1000] } } };
const body = JSON.stringify({ tools: [{ type: "function", function: { name: "act", strict: true, parameters } }] });
/** The hash under which release 0.1.0 remembers these tools. */
const REMEMBERED_AS = "tYzJDT_lD4DDl9RBeBH8wt";

it("sends strict tools as they were to a session that the release began, and widened to a new one", () => {
  const { settings } = policyOf({ upstreams: { model: { protocol: "openai", url: "https://model.example" } } });
  const rulesFor = modelReadingRules(settings, "model");
  const document = readJson(parseJson(body), chat.request, { cacheScope: "upgrade", rulesFor });
  const [tools] = document.passages;
  expect(document.write([JSON.stringify([tools.rules, []]), ""])).toContain("anyOf");
  expect([tools.digest, document.write(["", ""])]).toEqual([REMEMBERED_AS, body]);
});
