import { expect, test } from "vitest";
import { createDetector } from "../../../shared/detect/detector.ts";
import { scanText } from "../../../shared/read/scan-text.ts";

const detector = createDetector();
const hidden = (text) =>
  scanText(detector, text)
    .filter((finding) => !finding.public)
    .map(({ start, end }) => text.slice(start, end));

function expectMarked(marked) {
  expect(hidden(marked.replace(/[«»]/g, ""))).toEqual(marked.match(/(?<=«)[^»]+/g) ?? []);
}

test.each([
  { command: "cargo add serde tokio anyhow" },
  { command: "grep -rn Adam optim/" },
  { command: "git commit --author '«Odile Varga»'" },
  { command: "grep '«john smith»' users.csv" },
  { pattern: "class Bob" },
  { product: "Billy bookcase" },
  { team: "Chelsea", cities: ["Austin", "Florence"], departure: "Charlotte", service: "cassandra" },
  { query: "Kalman filter tutorial" },
  { query: "«Okafor» contract" },
  { query: "«Jennifer» refund status" },
  { query: "«Priya»" },
  { message: `gAAAAAB${"x7Qk".repeat(12)}-Maria_Garcia-4155550132-hf_${"kQzR".repeat(8)}ab-${"p2Lm".repeat(9)}==` },
  { job_id: "15912345678", user_id: "«13812347659»" },
])("in the arguments %j, only people are hidden", (input) => expectMarked(JSON.stringify(input)));

test.each([
  "Viele Grüße «anna.k@beispiel.de»",
  "Mit freundlichen Grüßen «Klaus Weber»",
  "Dzień dobry, chciałbym zwrócić zamówienie. Dziękuję",
  "hola soy «maria garcia» y quiero una factura por favor",
  "Привет, как дела?",
  "If the output exceeds 2000 lines or 51200 bytes, it will be truncated.",
  'mkdir "/Users/name/My Documents"',
  "We use Zendesk, Asana and Okta.",
  "Explain Dijkstra's algorithm.",
  "«Maria»'s disease is in remission.",
  "Sir Isaac Newton wrote it.",
  "President Barack Obama signed the act.",
  "Assigned by «Ahmed Al-Farsi»",
  "订单号：13912345678",
  "const apiKey = process.env.API_KEY;",
  "surname,dob\r«quill»,«1990-04-05»\r«varga»,«1985-01-02»\r",
  "Last name: «quill»\rPlan: gold",
])("%j", expectMarked);

test("only a checksum is reported as one", () => {
  expect(detector.scan("DE89 3704 0044 0532 0130 00")[0].checksum).toBe("iban");
  expect(detector.scan("13812347659")[0]).not.toHaveProperty("checksum");
});
