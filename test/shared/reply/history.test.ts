import { expect, it } from "vitest";
import { jsonArguments } from "../../../shared/reply/use.ts";
import { placeholdersIn } from "../../support/fakes.ts";
import { policyOf, replyOf, rewriteRequest } from "../support.ts";

const policy = policyOf({
  extends: ["coding-agent"],
  actions: { income: "pseudonymize" },
  replies: { trustedHosts: ["crm.example"] },
});
const described = (description: string) => ({ type: "string", description });
const INTEGER = { type: "integer" };
const BORN = "Date of birth: 23 June 1979";
const LAYOUTS = "YYYY-MM-DD YYYY/MM/DD YYYY.MM.DD YYYYMMDD MM/DD/YYYY DD/MM/YYYY DD.MM.YYYY MM-DD-YYYY DD-MM-YYYY";

it.each<[string, object, string?]>([
  ...LAYOUTS.split(" ").map((layout): [string, object] => [BORN, described(layout)]),
  ...["MMDDYYYY", "DDMMYYYY", "MM/DD/YY", "DD.MM.YY"].map((layout): [string, object] => [BORN, described(layout)]),
  [BORN, described("like May 1, 1990")],
  [BORN, { format: "date-time" }],
  [BORN, { type: "integer", description: "YYYYMMDD" }],
  ["Call (415) 555-0132", described("E.164")],
  ["Call (415) 555-0132", INTEGER],
  ["Call +44 20 7946 0958", { pattern: "^0\\d+$" }],
  ["Call +44 20 7946 0958", INTEGER],
  ["Call +44 20 7946 0958", {}, "tel:<>"],
  ["Card 4539 2178 0346 5527", INTEGER],
  ["SSN: 536-90-4399", INTEGER],
  ["IBAN DE89 3704 0044 0532 0130 00", { pattern: "^[a-z\\d]+$" }],
  ["My salary is $85,400", INTEGER],
  ["My salary is 92k", INTEGER],
  ["Mail Odile+vip@Fern.example", { pattern: "^[^A-Z]+$" }],
  ["Mail odile+vip@fern.example", {}, "https://crm.example/?q=<>"],
  ["Mail odile+vip@fern.example", { format: "regex" }],
  ["Mail odile.varga@fern.example", { format: "regex" }],
  ["password = Tr0ub4.dor*3x", { format: "regex" }],
  ["My salary is $4,350", INTEGER],
  ["Call +1 (415) 555-0132", { format: "regex" }],
  ["Mein Name ist Jürgen Müller", {}, "https://crm.example/?q=<>"],
  ["password = Tr0ub4dor&3x!", {}, "https://crm.example/x/<>"],
])("%s is hidden again after it was written as %j %s", (content, schema, template = "<>") => {
  const user = { role: "user", content };
  const { sent, values } = rewriteRequest(policy, JSON.stringify({ messages: [user] }));
  const asked = { toolSchemas: new Map([["Write", JSON.stringify({ properties: { x: schema } })]]) };
  const written = JSON.stringify({ x: template.replace("<>", placeholdersIn(sent)[0]) });
  const given = replyOf(policy, { values, asked }).filter(written, jsonArguments("Write"));
  expect(placeholdersIn(given)).toEqual([]);

  const messages = [user, { role: "assistant", tool_calls: [{ function: { name: "Write", arguments: given } }] }];
  const again = JSON.parse(rewriteRequest(policy, JSON.stringify({ messages })).sent);
  const { x } = JSON.parse(again.messages[1].tool_calls[0].function.arguments);
  const rest = placeholdersIn(`${x}`).reduce((text, placeholder) => text.replace(placeholder, ""), `${x}`);
  // A country code, a trunk prefix or a time of day may show.
  expect(rest.replace(template.split("<>")[0], "").replace(/^\W*(?:1|44|0)|T00:00:00Z|%../g, ""), given).not.toMatch(
    /\w/,
  );
});
