import { execFileSync } from "node:child_process";
import { decodeXML } from "entities/decode";
import { describe, expect, it } from "vitest";
import { Channel } from "../../../shared/reply/channel.ts";
import { jsonArguments, rawArguments, type Use } from "../../../shared/reply/use.ts";
import { placeholdersIn } from "../../support/fakes.ts";
import { cutUp, policyOf, replyOf, rewriteRequest, rewriteTexts } from "../support.ts";

const policy = policyOf({ extends: ["coding-agent"] });
const [PASSWORD, PHONE] = ["a&b;7Kq2<z", "+1 (415) 555-0132"];
const SAID = `DB_PASSWORD='${PASSWORD}'\nCall ${PHONE}`;
const { sent, values } = rewriteTexts(policy, SAID);
const [password, phone] = placeholdersIn(sent);

/** Whole and a character at a time, which must agree. */
function restored(written: string, use: Use, from = values): string {
  const source = written.replaceAll("«S»", password).replaceAll("«P»", phone);
  const [whole, cut] = [[source], cutUp(source, [1])].map((pieces) => {
    const channel = new Channel(replyOf(policy, { values: from }).context, use);
    return pieces.map((piece) => channel.push(piece)).join("") + channel.push("", true);
  });
  expect(cut).toBe(whole);
  return whole;
}
const call = (tool: string, input: object) => JSON.parse(restored(JSON.stringify(input), jsonArguments(tool)));
const script = (command: string): string => call("Bash", { command }).command;

describe("a value in a shell command", () => {
  it.skipIf(process.platform === "win32").each([
    ["printf %s «S»", PASSWORD],
    ["printf %s- «P» -p«S»", `${PHONE}--p${PASSWORD}-`],
    [`printf %s '«S»' "«S»" "it's"«S»`, `${PASSWORD}${PASSWORD}it's${PASSWORD}`],
    ['# it\'s next\nX=«S»; printf %s "$X"', PASSWORD],
    ["cat <<EOF\nX=«S»\nEOF", `X=${PASSWORD}\n`],
    [`printf %s "$(printf %s "«S»")"`, PASSWORD],
    ["echo '«P»' | grep -cE '^«P»$'", "1\n"],
    ["echo «P» | grep -c -E -e «P»", "1\n"],
    ["echo «P» | grep -c '«P»'", "1\n"],
    ["echo «P» | grep -cF '«P»'", "1\n"],
  ])("means itself in %j", (command, output) => {
    expect(execFileSync("sh", ["-c", script(command)], { encoding: "utf8" })).toBe(output);
  });

  it("is quoted in a script, and nowhere else", () => {
    expect(call("shell", { command: ["bash", "-lc", "db «S»"] }).command[2]).toBe(`db "${PASSWORD}"`);
    expect(restored("db «S»", rawArguments("shell"))).toBe(`db "${PASSWORD}"`);
    expect(call("shell", { command: ["db", "«S»"] }).command[1]).toBe(PASSWORD);
    expect(call("Bash", { command: "ls", description: "For «S»" }).description).toBe(`For ${PASSWORD}`);
    expect(call("execute_sql", { command: "SET x = «S»" }).command).toBe(`SET x = ${PASSWORD}`);
    expect(script("rg TODO '«P».txt'")).toBe(`rg TODO '${PHONE}.txt'`);
  });
});

describe("a value in an XML file", () => {
  const ESCAPED = "a&amp;b;7Kq2&lt;z";
  const written = (file_path: string, content: string): string => call("Write", { file_path, content }).content;

  it("is escaped in text and in attributes", () => {
    const xml = written("app.xml", '<db key="«S»">\n<pass>«S»</pass></db>');
    expect(xml).toBe(`<db key="${ESCAPED}">\n<pass>${ESCAPED}</pass></db>`);
    expect(decodeXML(ESCAPED)).toBe(PASSWORD);
    const patch = "*** Add File: a.xml\n+<v>«S»</v>\n*** Add File: a.md\n+<v>«S»</v>";
    expect(restored(patch, rawArguments("apply_patch"))).toBe(patch.replace("«S»", ESCAPED).replace("«S»", PASSWORD));
    expect(script("cat > a.xml <<EOF\n<v>«S»</v>\nEOF")).toContain(ESCAPED);
  });

  it.each([
    ["app.xml", "<v><![CDATA[«S»]]></v>"],
    ["app.xml", "<!-- <v>«S»</v> -->"],
    ["app.config", "pass=«S»"],
    ["notes.md", "In pom.xml: <v>«S»</v>"],
  ])("stays as it is in %s: %s", (path, content) => {
    expect(written(path, content)).toBe(content.replace("«S»", PASSWORD));
  });
});

it("hides an escaped value again when it comes back", () => {
  const back = [call("Write", { path: "a.xml", content: "<v>«S»</v>" }).content, script("db «S»; rg «P»")];
  const messages = [{ role: "user", content: SAID }, ...back.map((content) => ({ role: "tool", content }))];
  expect(rewriteRequest(policy, JSON.stringify({ messages })).sent).not.toMatch(/7Kq2|0132/);
});

describe("a value in a YAML file", () => {
  const known = rewriteTexts(policy, "A_PASSWORD='#7Kq2vz9x'\nB_PASSWORD='*7Kq2_vz9y'\nC_PASSWORD='@7Kq2vz9w'");
  const [comment, alias, reserved] = placeholdersIn(known.sent);
  const write = (input: object) => JSON.parse(restored(JSON.stringify(input), jsonArguments("Write"), known.values));

  it.each([
    ["db:\n  password: «»\n", "'#7Kq2vz9x'"],
    ["run: |\n  x\nlist:\n  - «»", "'#7Kq2vz9x'"],
    ['password: "«»"', "#7Kq2vz9x"],
    ["  - PASSWORD=«»", "#7Kq2vz9x"],
    ["run: |\n  db:\n\n    password: «»", "#7Kq2vz9x"],
  ])("stands in %j as %s", (content, value) => {
    expect(write({ path: "a.yml", content: content.replace("«»", comment) }).content).toBe(
      content.replace("«»", value),
    );
  });

  it("is quoted only where it is new to a YAML file, and is no alias", () => {
    const edit = { path: "a.yaml", old_string: `a: ${reserved}`, new_string: `b: ${reserved}\nc: ${alias}` };
    expect(write(edit)).toMatchObject({ old_string: "a: @7Kq2vz9w", new_string: "b: '@7Kq2vz9w'\nc: *7Kq2_vz9y" });
    expect(write({ ...edit, path: "a.txt" }).new_string).toContain("b: @7Kq2vz9w");
    const patch = `*** Update File: a.yml\n@@\n   a: ${comment}\n+  b: ${comment}`;
    expect(restored(patch, rawArguments("apply_patch"), known.values)).toMatch(/a: #7Kq2vz9x\n\+ {2}b: '#7Kq2vz9x'$/);
  });
});
