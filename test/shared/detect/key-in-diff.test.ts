import { expect, test } from "vitest";
import { randomText } from "../../support/fakes.ts";
import { policyOf, rewriteTexts } from "../support.ts";

test("a key that a diff cuts in two is hidden, and the header between its halves is not", () => {
  const lines = Array.from({ length: 5 }, () => `Q7${randomText(62)}`);
  const header = "@@ -29,4 +29,4 @@ tls:";
  const diff = [
    "@@ -1,6 +1,6 @@\n tls:\n-  key: |\n+  key: |-\n     -----BEGIN PRIVATE KEY-----",
    ...lines.slice(0, 2).map((line) => `     ${line}`),
    header,
    ...lines.slice(2).map((line) => `     ${line}`),
    "     -----END PRIVATE KEY-----\n-  reload: false\n",
  ].join("\n");
  const [sent] = rewriteTexts(policyOf(), diff).texts;
  expect(lines.filter((line) => sent.includes(line))).toEqual([]);
  expect(sent).toContain(`\n${header}\n`);
  expect(sent).toContain("\n tls:\n");
});
