import { execFileSync } from "node:child_process";
import initSql from "sql.js";
import { describe, expect, it } from "vitest";
import { EDIT, sessionOf } from "./support.ts";

const sql = await initSql();

const VALUES = [
  ["full_name", "Niamh O'Dwyer"],
  ["street_address", '12 Mill Lane, "The Oaks"\nFlat 3'],
  ["phone", "+1 (415) 555-0132"],
  ["email", "petra+news@ashgrove.example"],
  ["password", "Vq7$2mkRt"],
  ["password", "p&w=7(Qz*#x"],
  ["password", "a'; DROP TABLE t;--9Z"],
  ["password", 'Zr4"`id`\\n7$q\\'],
];

/** The model quotes what it sees, Weir restores, and a real parser reads the result. */
describe.each(VALUES)("%s %j is right", (field, value) => {
  async function through(quote: (seen: string) => string): Promise<string> {
    const session = sessionOf();
    const seen = (await session.send({ [field]: value }))[field];
    expect(seen).toMatch(/^\[[A-Z_]+_\w{8}\]/);
    return session.restore(quote(seen), EDIT);
  }

  it("in SQL", async () => {
    const query = await through((seen) => `select '${seen.replaceAll("'", "''")}'`);
    expect(new sql.Database().exec(query).map(({ values }) => values)).toEqual([[[value]]]);
  });

  it.skipIf(process.platform === "win32")("in a shell, in either kind of quotes", async () => {
    const double = (seen: string) => `"${seen.replace(/["$`\\]/g, "\\$&")}"`;
    const single = (seen: string) => `'${seen.replaceAll("'", "'\\''")}'`;
    const command = await through((seen) => `printf '%s|%s' ${double(seen)} ${single(seen)}`);
    expect(execFileSync("sh", ["-c", command], { encoding: "utf8" })).toBe(`${value}|${value}`);
  });

  it("in a regular expression", async () => {
    const pattern = await through((seen) => `^${seen.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}$`);
    expect(new RegExp(pattern).test(value)).toBe(true);
  });

  it("in a URL", async () => {
    const url = await through((seen) => `mailto:?body=${encodeURIComponent(seen)}&cc=`);
    expect([...new URL(url).searchParams]).toEqual([
      ["body", value],
      ["cc", ""],
    ]);
  });

  it("in JSON that is inside a command", async () => {
    const command = await through((seen) => `post ${JSON.stringify({ seen })}`);
    expect(JSON.parse(command.slice(5))).toEqual({ seen: value });
  });
});

it("a value that returns as the model escaped it is hidden again", async () => {
  const session = sessionOf();
  await session.send({ full_name: "Niamh O'Dwyer", password: "Vq7$2mkRt" });
  const sent = await session.send(`where name='Niamh O''Dwyer'; echo "Vq7\\$2mkRt" Vq7%242mkRt`, "assistant");
  expect(sent).not.toMatch(/Niamh|Dwyer|Vq7|mkRt/);
});
