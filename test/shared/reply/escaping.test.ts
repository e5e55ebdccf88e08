import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { decodeXML } from "entities/decode";
import fc from "fast-check";
import { afterAll, describe, expect, it } from "vitest";
import { Channel } from "../../../shared/reply/channel.ts";
import { ShownLines } from "../../../shared/reply/escaping/shown.ts";
import { jsonArguments, rawArguments, TEXT, type Use } from "../../../shared/reply/use.ts";
import { placeholdersIn } from "../../support/fakes.ts";
import { cutUp, policyOf, replyOf, rewriteRequest, rewriteTexts, SEEDED } from "../support.ts";

const policy = policyOf({ extends: ["coding-agent"] });
const [PASSWORD, PHONE] = ["a&b;7Kq2<z", "+1 (415) 555-0132"];
const [HASHED, SLASHED] = ["#7Kq2,xv9", "q8Zr/Kd|93+m[X}v"];
const SAID = `DB_PASSWORD='${PASSWORD}'\nCall ${PHONE}\nA_PASSWORD='${HASHED}'\nB_PASSWORD='${SLASHED}'`;
const { sent, values } = rewriteTexts(policy, SAID);
const [password, phone, hashed, slashed] = placeholdersIn(sent);

const withValues = (text: string, [s, p, h, l] = [PASSWORD, PHONE, HASHED, SLASHED]): string =>
  text.replaceAll("«S»", s).replaceAll("«P»", p).replaceAll("«H»", h).replaceAll("«L»", l);
const withPlaceholders = (text: string): string => withValues(text, [password, phone, hashed, slashed]);
const channelFor = (use: Use, from = values): Channel => new Channel(replyOf(policy, { values: from }).context, use);

/** Whole, cut at every place, and in longer pieces, which must all agree. */
function restored(written: string, use: Use, from = values): string {
  const source = withPlaceholders(written);
  const [whole, ...cut] = [[source], cutUp(source, [1]), cutUp(source, [23, 7])].map((pieces) => {
    const channel = channelFor(use, from);
    return pieces.map((piece) => channel.push(piece)).join("") + channel.push("", true);
  });
  expect(new Set(cut)).toEqual(new Set([whole]));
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

describe.skipIf(process.platform !== "linux")("a value that Bash and sed are given", () => {
  const cwd = mkdtempSync(join(tmpdir(), "weir-escaping-"));
  afterAll(() => rmSync(cwd, { recursive: true }));
  // This ssh does what the other machine's would: it joins the words and has a shell run them.
  const SSH = 'ssh() { shift 3; if [ $# = 0 ]; then sh; else sh -c "$*"; fi; }\n';
  const run = (text: string): string => execFileSync("bash", ["-c", SSH + text], { cwd, encoding: "utf8" }).trimEnd();

  it.each([
    ['cd "$(pwd)" && printf %s «»', "«»"],
    ['cd "`pwd`"; printf %s "$(printf %s «»)" `printf %s «» | tr " " _ >/dev/null`', "«»"],
    ["cat >q <<'EOF'\nit's\nEOF\nprintf %s «»", "«»"],
    ["cat <<-A <<B >q\n\t\"\n\tA\n'\nB\nprintf %s «»", "«»"],
    ['x="$(cat <<\'EOF\'\n)"\nEOF\n)"; printf %s «»', "«»"],
    ["cat <<EOF\n«» $(printf %s «»)\nEOF", "«» «»"],
    ["x=$((1 << 2)); printf %s $'\\'' \\$«» ${no:-«»}", "'$«»«»"],
    ['printf %s "$(case a in a) printf %s «»;; esac)"', "«»"],
    ['printf %s "${no:-«»}"', "«»"],
    ["cat <(printf %s «») - <<< «»", "«»«»"],
    ["env A=1 sh -c 'printf %s «»'", "«»"],
    [`bash -ec "printf %s «» '«»' \\"«»\\""`, "«»«»«»"],
    [`sh -c "sh -c 'printf %s «»'"`, "«»"],
    ["sh -c printf\\ %s\\ «»", "«»"],
    ["sh -c 'printf %s \"$1\"' sh «»", "«»"],
    ["eval printf %s «»", "«»"],
    ["ssh -p 22 db 'printf %s «»'; ssh -p 22 db printf %s «»", "«»«»"],
    ["ssh -p 22 db <<EOF\nprintf %s «»\nEOF", "«»"],
    ["cat <<'EOF' | sh\nprintf %s «»\nEOF", "«»"],
    ["cat > a.sh <<'EOF'\nprintf %s «»\nEOF\nsh a.sh", "«»"],
    ['echo "export X=«»" | tee a.sh >/dev/null; . ./a.sh; printf %s "$X"', "«»"],
    ["echo CHANGEME > a.conf; sed -i 's/CHANGEME/«»/' a.conf; cat a.conf", "«»"],
    ['echo a b | sed -e "s|a|«»|" -e "s# b\\$# «»#"', "«» «»"],
    ["echo a | sed s,a,«»,", "«»"],
    ["echo «» | sed 's/^«»$/found/'; echo «» | sed -E 's|^«»$|found|'", "found\nfound"],
    ["echo «» | sed -n '/«»/{s/.*/& «»/;p}'", "«» «»"],
    ["echo a | sed '1a x «»'", "a\nx «»"],
    [`sh -c "echo a | sed 's/a/«»/'"`, "«»"],
    ["echo «» | env grep -cE «»", "1"],
  ])("means itself in %j", (command, output) => {
    const each = (text: string): string[] => ["«S»", "«P»", "«H»", "«L»"].map((value) => text.replaceAll("«»", value));
    const printed = run(script(each(command).join("\necho END\n")));
    expect(printed.split(/\n?END\n/)).toEqual(each(output).map((text) => withValues(text)));
  });

  it.each([
    { file_path: "run.sh", content: 'export X=«S»\nprintf %s "$X"' },
    { content: "#!/usr/bin/env bash\nprintf %s «S»", file_path: "run" },
  ])("means itself in the script $file_path", (input) => {
    writeFileSync(join(cwd, "written"), call("Write", input).content);
    expect(run("bash written")).toBe(PASSWORD);
  });

  it("means itself at the end of a long script", () => {
    expect(run(script(`${": step\n".repeat(700)}printf %s «S»`))).toBe(PASSWORD);
  });

  it("is escaped for the file that sed edits", () => {
    run(
      `echo '<v>x</v>' > a.xml; echo 'a: x' > a.yml; ${script("sed -i s/x/«S»/ a.xml; sed -i 's/a: x/a: «H»/' a.yml")}`,
    );
    const files = ["a.xml", "a.yml"].map((name) => readFileSync(join(cwd, name), "utf8"));
    expect(files).toEqual(["<v>a&amp;b;7Kq2&lt;z</v>\n", `a: '${HASHED}'\n`]);
  });

  it("is not escaped twice when the model repeats a command", () => {
    const command = script("echo a | sed 's/a/«S» «L»/'");
    const again = rewriteTexts(policy, SAID, command);
    expect(again.texts[1]).not.toMatch(/7Kq2|Kd/);
    expect(restored(again.texts[1], rawArguments("shell"), again.values)).toBe(command);
  });
});

describe("a call with a value that needs escaping", () => {
  it.each(["exec", "container.exec", "mcp__box__run_command"])("is a script for the tool %s", (tool) => {
    expect(call(tool, { command: "db «S»" }).command).toBe(`db "${PASSWORD}"`);
  });

  it("is held from that value until its JSON closes, and only if it may be a script or a file", () => {
    const channel = channelFor(jsonArguments("Bash"));
    expect(channel.push(withPlaceholders('{"command":"db «S» \\"}\\" '))).toBe('{"command":"db ');
    expect(channel.push('x"}')).toBe(`\\"${PASSWORD}\\" \\"}\\" x"}`);
    expect(channelFor(jsonArguments("send")).push(withPlaceholders('{"text":"«P» is'))).toContain(PHONE);
  });

  it.each<[string, object]>([
    ["Write", { path: "a.yml", content: "args: [--pw=«H»]" }],
    ["Bash", { command: `${"$(".repeat(100)}db «S»` }],
    ["Bash", { command: `${"eval ".repeat(100)}db «S»` }],
    ["Bash", { command: `${"x ".repeat(501_000)}db «S»` }],
  ])("ends in an error where no escape is sure: %s %#", (tool, input) => {
    expect(() => call(tool, input)).toThrow(/quotes around the value/);
  });

  it("keeps the lines that an edit takes over from the file", () => {
    const edit = { path: "a.sh", old_string: "pass=«S»\nport=1", new_string: "pass=«S»\nport=2" };
    expect(call("Edit", edit).new_string).toBe(`pass=${PASSWORD}\nport=2`);
  });

  it("finds each file's name, before or after its content", () => {
    const files = [
      { content: "pass: «H»\n", file_path: "a.yml" },
      { content: "<pass>\n«S»\n</pass>", file_path: "pom.xml" },
      { content: "pass: «H»\n", file_path: "a.txt" },
      { edits: [{ oldText: "a: x", newText: "a: «H»" }], path: "b.yaml" },
    ];
    expect(call("push_files", { files }).files).toMatchObject([
      { content: `pass: '${HASHED}'\n` },
      { content: "<pass>\na&amp;b;7Kq2&lt;z\n</pass>" },
      { content: `pass: ${HASHED}\n` },
      { edits: [{ newText: `a: '${HASHED}'` }] },
    ]);
  });
});

it.each([
  ["«H»\nconfig.yml\n```yaml\na: «H»\n```\nb: «H»", "«H»\nconfig.yml\n```yaml\na: '«H»'\n```\nb: «H»"],
  [
    "pom.xml\n```\n<v>«S»</v>\n```\nrun.sh\n```\ndb «S»",
    'pom.xml\n```\n<v>a&amp;b;7Kq2&lt;z</v>\n```\nrun.sh\n```\ndb "«S»"',
  ],
  [
    "a.yml\n```\n<<<<<<< SEARCH\na: «H»\n=======\nb: «H»\n>>>>>>> REPLACE\n```",
    "a.yml\n```\n<<<<<<< SEARCH\na: «H»\n=======\nb: «H»\n>>>>>>> REPLACE\n```",
  ],
  [
    "```\na.yml\n<<<<<<< SEARCH\n=======\nb: «H»\n>>>>>>> REPLACE\n```",
    "```\na.yml\n<<<<<<< SEARCH\n=======\nb: '«H»'\n>>>>>>> REPLACE\n```",
  ],
  [
    "```diff\n--- a.yml\n+++ a.yml\n@@\n-a: x\n+b: «H»\n```",
    "```diff\n--- a.yml\n+++ a.yml\n@@\n-a: x\n+b: '«H»'\n```",
  ],
  ["a.py\n```\na: «H»\n```\n```yaml\na: «H»\n```", "a.py\n```\na: «H»\n```\n```yaml\na: «H»\n```"],
])("a value in a code block is escaped for the file that it edits: %j", (text, wanted) => {
  expect(restored(text, TEXT)).toBe(withValues(wanted));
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

  it.each([
    [
      "db: {user: app, pass: «H»}\nargs: [--pw, «L»,\n  «S»]",
      "db: {user: app, pass: '«H»'}\nargs: [--pw, '«L»',\n  «S»]",
    ],
    ['"my key": «H» # it\'s new\nb: «L»', "\"my key\": '«H»' # it's new\nb: «L»"],
    ["a: «H»$«S»\nb: «H»'«S»", "a: '«H»$«S»'\nb: \"«H»'«S»\""],
    ["- run: |\n    a: «H»\n  b: «H»", "- run: |\n    a: «H»\n  b: '«H»'"],
    ["a: &pw «H»\n«H»: 1", "a: &pw '«H»'\n'«H»': 1"],
  ])("is quoted with its whole scalar in %j", (content, wanted) => {
    expect(call("Write", { path: "a.yml", content }).content).toBe(withValues(wanted));
  });

  it("is quoted only where it is new to a YAML file, and is no alias", () => {
    const edit = { path: "a.yaml", old_string: `a: "${reserved}"`, new_string: `b: ${reserved}\nc: ${alias}` };
    expect(write(edit)).toMatchObject({ old_string: 'a: "@7Kq2vz9w"', new_string: "b: '@7Kq2vz9w'\nc: *7Kq2_vz9y" });
    expect(write({ ...edit, path: "a.txt" }).new_string).toContain("b: @7Kq2vz9w");
    const patch = `*** Update File: a.yml\n@@\n   a: ${comment}\n+  b: ${comment}`;
    expect(restored(patch, rawArguments("apply_patch"), known.values)).toMatch(/a: #7Kq2vz9x\n\+ {2}b: #7Kq2vz9x$/);
  });
});

describe("a part of a file", () => {
  const edited = (path: string, old_string: string, new_string: string): string =>
    call("Edit", { path, old_string, new_string }).new_string;

  it.each([
    ["notify.sh", "on «P» today", "on «P» tomorrow"],
    ["notify.sh", "«P» today", "«P» tomorrow"],
    ["notify.sh", "415-555-0132", "«P»"],
    ["notify.sh", "Call us on TBD", "Call us on «P»"],
    ["notify.sh", "Usage: run\nContact nobody", "Usage: run\nContact «P»"],
    ["db.sh", "app:«S»@db1", "app:«S»@db2"],
    ["a.yml", "CHANGEME", "«H»"],
    ["a.yml", "a: «H»", "b: «H»"],
    ["a.yml", "Use TBD", "Use «H» now"],
  ])("does not show its quotes in %s: %j to %j", (path, sought, text) => {
    expect(edited(path, sought, text)).toBe(withValues(text));
  });

  it("is left alone in sed and in a patch too", () => {
    for (const command of ["sed -i 's/on TBD/on «P»/' notify.sh", "sed -i 's/415-555-0132/«P»/' deploy.sh"])
      expect(script(command)).toBe(withValues(command));
    const patch = "*** Update File: ci.yml\n@@\n       Dear customer,\n+      Your code is «H»";
    expect(restored(patch, rawArguments("apply_patch"))).toBe(withValues(patch));
  });

  it("is escaped where it shows its context", () => {
    expect(edited("a.sh", "set -e", "set -e\nexport X=«S»")).toBe(`set -e\nexport X="${PASSWORD}"`);
    expect(edited("a.sh", "", "db «S»")).toBe(`db "${PASSWORD}"`);
    expect(restored("*** Add File: a.sh\n+db «S»", rawArguments("apply_patch"))).toContain(`db "${PASSWORD}"`);
  });
});

it("takes a script for a shell's only if its tool or its first line says so", () => {
  const code = "page.fill('#p', `«P»`)";
  for (const tool of ["run", "execute", "python_shell"])
    expect(call(tool, { script: code }).script).toBe(withValues(code));
  expect(restored(code, rawArguments("exec"))).toBe(withValues(code));
  expect(call("bash", { script: "db «S»" }).script).toBe(`db "${PASSWORD}"`);
  expect(call("run", { script: "#!/bin/sh\ndb «S»" }).script).toBe(`#!/bin/sh\ndb "${PASSWORD}"`);
});

describe("text that the model copies", () => {
  const SCRIPT_LINES = [
    "sed -i 's/^DB_PASSWORD=.*/DB_PASSWORD=«S»/' .env",
    'sed -i "s/password=.*/password=$NEW_PW/" app.conf',
    "sed -i 's/password=old4471x/password=«S»/g' app.conf",
    "mysqldump -uroot -p«S»|gzip",
    "mysqldump -uroot -p«S»>dump.sql",
    "mysql -uroot -p«S»<dump.sql",
    "export DB_PASSWORD=«S»;echo hi",
    "DB_PASSWORD=«S»;./migrate",
    "  redis-cli -a «S»&",
    "(PGPASSWORD=«S» psql -h db)",
    `ssh db 'mysql -uroot -p«S»;echo "done"'`,
    'echo "Call us on «P» today"',
    "grep -E '«P»|none' calls.log",
    "echo Ship to «A»",
    "# Écrit à «A», tel. «P»",
  ];
  const YAML_LINES = [
    "db: {user: app, password: «S»}",
    "env: [A=b, DB_PASSWORD=«S»]",
    "password: «S»",
    "list:\n  - DB_PASSWORD=«S»",
    "phones: [«P», none]",
    "address: «A»",
    'home: "«A»"',
    "note: |\n  We ship to «A»\n  Call «P»",
    "deep: {\n  password: «S»}",
  ];
  const ADDRESS = "742 Evergreen Terrace, Apt #4, Springfield, IL 62704";
  const textOf = (lines: string[]): fc.Arbitrary<string> =>
    fc
      .tuple(
        fc.array(fc.constantFrom(...lines), { minLength: 1, maxLength: 6 }),
        fc.constantFrom("Tide4471x", PASSWORD, HASHED, SLASHED, "Xk9/pQ2+vL8=="),
        fc.constantFrom(PHONE, "(415) 555-0132", "+44 20 7946 0958"),
      )
      .map(([all, secret, number]) => withValues(all.join("\n"), [secret, number, "", ""]).replaceAll("«A»", ADDRESS));
  /** How a tool may show a file, and how the model reads the file out of that. */
  const VIEWS: [(text: string) => string, (seen: string) => string][] = [
    [String, String],
    [(text) => text.replace(/^/gm, "    12\t"), (seen) => seen.replace(/^ {4}12\t/gm, "")],
    [(text) => JSON.stringify({ output: text }), (seen) => JSON.parse(seen).output],
  ];

  /** What the tool gets when the model has been shown `text`, and makes a call of what it saw. */
  function answered(text: string, tool: string, inputOf: (seen: string) => object, shown?: ShownLines) {
    const request = rewriteTexts(policy, text);
    const { context } = replyOf(policy, { values: request.values, shown: shown ?? request.shown });
    const channel = new Channel(context, jsonArguments(tool));
    const pieces = cutUp(JSON.stringify(inputOf(request.texts[0])), [23, 7]);
    return JSON.parse(pieces.map((piece) => channel.push(piece)).join("") + channel.push("", true));
  }

  it.each([
    ["run.sh", SCRIPT_LINES],
    ["app.yml", YAML_LINES],
  ])("comes back byte for byte in %s", (path, lines) => {
    const property = fc.property(textOf(lines), fc.constantFrom(...VIEWS), (text, [show, read]) => {
      const written = (tool: string, inputOf: (copy: string) => object) =>
        answered(show(text), tool, (seen) => inputOf(read(seen)));
      const inDocument = (copy: string): string => `cat > ${path} <<'EOF'\n${copy}\nEOF`;
      const inPatch = (copy: string): string => `*** Add File: ${path}\n${copy.replace(/^/gm, "+")}`;
      expect(written("Write", (content) => ({ path, content })).content).toBe(text);
      expect(written("Bash", (copy) => ({ command: inDocument(copy) })).command).toBe(inDocument(text));
      expect(written("apply_patch", (copy) => ({ input: inPatch(copy) })).input).toBe(inPatch(text));
      if (path === "run.sh") expect(written("Bash", (command) => ({ command })).command).toBe(text);
    });
    fc.assert(property, { ...SEEDED, numRuns: 100 });
  });

  it.each([
    ["run.sh", "mysqldump -uroot -pTide4471x|gzip", "-uroot", "-uadmin --quick"],
    ["run.sh", "export DB_PASSWORD=Tide4471x;echo hi", " hi", " bye"],
    ["run.sh", "sed -i 's/^DB_PASSWORD=.*/DB_PASSWORD=Tide4471x/' .env", ".env", "prod.env"],
    ["app.yml", "db: {user: app, password: Tide4471x}", "app", "admin"],
    ["app.yml", "env: [A=b, DB_PASSWORD=Tide4471x]", "A=b", "A=c, B=d"],
  ])("survives a small change in %s: %s", (path, text, from, to) => {
    const { content } = answered(text, "Write", (seen) => ({ path, content: seen.replace(from, to) }));
    expect(content).toBe(text.replace(from, to));
  });

  it.each([
    ["run.sh", "DB_PASSWORD=«S»", /^/, "export ", 'export DB_PASSWORD="«S»"'],
    ["app.yml", "My password: «H»", "My ", "", "password: '«H»'"],
  ])("is escaped once it has moved into %s from %s", (path, text, from, to, wanted) => {
    const { content } = answered(withValues(text), "Write", (seen) => ({ path, content: seen.replace(from, to) }));
    expect(content).toBe(withValues(wanted));
  });

  it("is escaped only in the plainest places if Weir has not seen all that the model has", () => {
    const commandOf = (seen: string): object => ({ command: seen.replace(/.*=(.*)/, "db $1; sed s/a/$1/") });
    const { command } = answered(withValues("DB_PASSWORD=«S»"), "Bash", commandOf, ShownLines.unknown());
    expect(command).toBe(withValues('db "«S»"; sed s/a/"«S»"/'));
  });

  it("keeps a bounded part of a long request", () => {
    const source = `${PHONE}\\n`.repeat(50_000);
    const hidden = [...source.matchAll(/\+/g)].map(({ index }) => ({ start: index, end: index + PHONE.length }));
    const shown = new ShownLines(source, hidden, true);
    expect(shown.bytes).toBeLessThan(500_000);
    expect(shown.provenanceOf(PASSWORD, { before: "db ", after: "" })).toBe("unsure");
  });
});
