import { generateText } from "../../bench/scan-texts.ts";

export const MILLION_TOKENS = 4_000_000;

const GIVEN = "Odile Yusuf Maren Tobias Ingrid Rafael Noor Callum Beatriz Henrik Amara Lucas Freya Mateo Hana".split(
  " ",
);
const STREETS = "Alder Birch Cedar Harbour Linden Maple Orchard Quarry Station Willow".split(" ");
const TOWNS = ["Portland, OR 97", "Austin, TX 78", "Denver, CO 80", "Madison, WI 53"];

/** Another word for every number. */
const wordOf = (number: number): string =>
  [...`${number}`.padStart(3, "0")]
    .map((digit) => "bar den fil gor hal kin lam mor nes tov".split(" ")[+digit])
    .join("");

/** No two have the same surname, email, phone or house. */
export function customer(index: number) {
  const [given, surname] = [GIVEN[index % GIVEN.length], wordOf(index)];
  return {
    name: `${given} ${surname[0].toUpperCase()}${surname.slice(1)}`,
    email: `${given.toLowerCase()}.${surname}@larkfield.example`,
    phone: `+1 415-${200 + Math.floor(index / 9000)}-${1000 + (index % 9000)}`,
    address: `${1 + Math.floor(index / 10)} ${STREETS[index % 10]} Street, ${TOWNS[index % 4]}${100 + (index % 900)}`,
  };
}

export const times = <T>(length: number, make: (index: number) => T): T[] =>
  Array.from({ length }, (_, index) => make(index));

export const TABLES = {
  json: (rows: number): string => JSON.stringify(times(rows, customer)),
  csv: (rows: number): string =>
    [
      "name,email,phone,address",
      ...times(rows, customer).map((row) => `${row.name},${row.email},${row.phone},"${row.address}"`),
    ].join("\n"),
};

const orders = (seed: number): string =>
  JSON.stringify({
    customer: customer(seed % 3000),
    orders: times(12, (index) => ({
      id: `W${seed}-${index}`,
      item: wordOf(seed + index),
      quantity: 1 + index,
      price: 120.5 + index,
      status: "shipped",
    })),
  });

export type Spelling = "ascii" | "curly quotes" | "chinese";

/** Messages of prose and code, every third a tool's JSON records, of so many bytes in all. A longer history starts alike. */
export function history(bytes: number, spelling: Spelling, seed: number): object[] {
  const messages: object[] = [];
  for (let size = 0, turn = seed * 100_000; size < bytes; turn++) {
    const text = spelling === "chinese" ? generateText("chinese", 700, turn) : generateText("english", 1800, turn);
    const content = spelling === "curly quotes" ? `It’s “done”. ${text}` : text;
    const message = [
      { role: "user", content },
      { role: "assistant", content },
      { role: "tool", tool_call_id: `call_${turn}`, content: orders(turn) },
    ][messages.length % 3];
    messages.push(message);
    size += Buffer.byteLength(JSON.stringify(message));
  }
  return messages;
}

export const chatOf = (messages: object[]): string => JSON.stringify({ model: "mock", messages });
export const said = (content: unknown): string => chatOf([{ role: "user", content }]);

export const withImage = (bytes: number, text: string): string =>
  said([
    { type: "image_url", image_url: { url: `data:image/png;base64,${"iVBO".repeat(bytes / 4)}` } },
    { type: "text", text },
  ]);
