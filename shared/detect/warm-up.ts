import { BUILT_IN_RULES } from "./catalog.ts";
import { createDetector } from "./detector.ts";
import { SECRET_TYPES } from "./rulebook.ts";

/** Invented, and enough to reach the tagger, labels, tables and disguises. */
const CONVERSATION = `Hi, I'm Odile Varga and my order 4417 has not come. Who was Marie Curie?
Please send it to Dr. Bram Okonkwo, 14 Mill Lane, Springfield, IL 62704, or write to odile%40example.com.
Last name: Varga, phone: (415) 555-0132, {"first_name": "Odile", "dob": "1990-04-05"}
name,email,city
Bram Okonkwo,bram@example.com,Leeds
你好，我叫王小明，请把合同发给约翰·史密斯和陈经理。地址：上海市浦东新区张江路88号，电话13800138000。
`;
const RECORD = { first_name: "Odile", name: "Odile Varga", status: "shipped", created_at: "2024-05-15T15:00:00" };
const TOKEN_CHARS = 4;

/**
 * Reads prose, code and records, so that the first call finds the automata begun and the hot loops compiled.
 * Call it while a Worker starts, where no request waits.
 */
export function warmUp(): void {
  const lines = BUILT_IN_RULES.flatMap(({ description = "", samples }, index) =>
    index % 8 === 0 ? [description, ...(samples?.miss ?? []).map(({ text }) => text)] : description,
  );
  const detector = createDetector();
  detector.scan(lines.join("\n"));
  detector.scan(CONVERSATION);
  const siblings = Object.keys(RECORD);
  for (const [field, text] of Object.entries(RECORD)) detector.scan(text, { field, siblings });

  const stream = detector.stream(new Set(SECRET_TYPES));
  for (let at = 0; at < CONVERSATION.length; at += TOKEN_CHARS) stream.push(CONVERSATION.slice(at, at + TOKEN_CHARS));
  stream.end();
}
