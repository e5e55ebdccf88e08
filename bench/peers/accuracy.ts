// Scores Presidio as `npm run eval` scores Weir. Usage: WEIR_PEER_PYTHON=… npx tsx bench/peers/accuracy.ts DATA_DIR SET:LANGUAGE…
import { rates, readJsonLines, tally } from "../labelled.ts";
import { PEER_PYTHON, runPresidio } from "./peers.ts";

const TYPES: Record<string, string> = {
  PERSON: "person",
  LOCATION: "address",
  EMAIL_ADDRESS: "email",
  PHONE_NUMBER: "phone",
  CREDIT_CARD: "card",
  IBAN_CODE: "iban",
  US_SSN: "national_id",
  IP_ADDRESS: "ip",
};

const [data, ...sets] = process.argv.slice(2);
if (!PEER_PYTHON || sets.length === 0)
  throw new Error("Set WEIR_PEER_PYTHON, and name DATA_DIR and sets like btc-test:en.");

for (const [set, language] of sets.map((each) => each.split(":"))) {
  const rows = readJsonLines(`${data}/eval/${set}.jsonl`);
  const { findings } = runPresidio(
    rows.map(({ text }) => text),
    language,
  );
  const byText = new Map(
    rows.map(({ text }, row) => [
      text,
      findings[row].flatMap((found) => (TYPES[found.type] ? { ...found, type: TYPES[found.type] } : [])),
    ]),
  );
  const { recall, precision } = rates(tally(rows, (text) => byText.get(text) ?? [], Object.values(TYPES)).values());
  console.log(set.padEnd(22), recall.toFixed(3), precision.toFixed(3));
}
