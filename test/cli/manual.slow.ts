import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { useCloudflare } from "./cloudflare-api.ts";
import { type Block, blocksOf, commandsOf, PAGES } from "./manual.ts";
import { freePort, ROOT, until, workspace } from "./weir.ts";

// Runs the manual's commands in bash, against `weir dev`. A `console` block must print what the page shows, and each
// line of a block with `test="run"` must succeed.
const { dir, start, launch, weir, read, write, listen } = workspace();
/** The other pages use the shell functions that it defines. */
const TUTORIAL = "docs/tutorial.md";
/** What differs from run to run. */
const VARYING = [
  /(?<=_)[a-z]\d[a-z\d]{6}\b/g,
  /(?<= )[a-z]\d[a-z\d]{2}-[a-z\d]{4}(?=>)/g,
  /\d{4}-\d\d-\d\dT[\d:.]+Z/g,
  /(?<=127\.0\.0\.1:)\d+/g,
  /(?<=key_)[\da-f]{16}/g,
];
/** The manual's `npx weir` is the built command. A deploy goes to a mock, which cannot give the Worker an address. */
const PRELUDE = `set -o pipefail
npx() { "$@"; }
weir() { if [ "$1" = deploy ]; then set -- "$@" --url "$DEPLOYED"; fi; node "$WEIR_BIN" "$@"; }
`;

let dev: Awaited<ReturnType<typeof start>>;
const cloudflare = useCloudflare(listen, "team");
let startingPolicy: string;
let shopPort: number;
let env: Record<string, string | undefined>;

beforeAll(async () => {
  dev = await start(`dev --port ${await freePort()}`);
  startingPolicy = read("weir.json");
  shopPort = await freePort();
  const shop = launch(`${ROOT}examples/tutorial/shop.ts ${shopPort}`, { bin: join(ROOT, "node_modules/.bin/tsx") });
  await until(() => expect(shop.output.stdout).toContain("open"));
  env = {
    PATH: process.env.PATH,
    HOME: dir,
    WEIR_BIN: join(ROOT, "dist/weir.js"),
    DEPLOYED: cloudflare.workerUrl(),
    ...cloudflare.env,
    OPENAI_API_KEY: "made-up-provider-key",
    SHOP_TOKEN: "made-up-shop-token",
  };
  write("shell", PRELUDE);
});

const withPorts = (text: string) =>
  text.replaceAll("http://127.0.0.1:8787", dev.url).replaceAll("127.0.0.1:8788", `127.0.0.1:${shopPort}`);

/** Exported variables and functions last from one command to the next. */
async function run(command: string): Promise<string> {
  const script = `exec 2>&1 </dev/null; . ./shell\n${withPorts(command)}\nstatus=$?; { echo set -o pipefail; export -p; declare -f; } > shell; exit $status`;
  const { stdout } = await promisify(execFile)("bash", ["-c", script], { cwd: dir, env }).catch((error) => {
    throw new Error(`${command}\n${error.stdout}`, { cause: error });
  });
  return stdout;
}

async function save(name: string, text: string) {
  const applied = () => dev.output.stdout.split("policyVersion").length;
  const [before, changesPolicy] = [applied(), name === "weir.json" && read(name) !== withPorts(text)];
  write(name, withPorts(text));
  if (changesPolicy) await until(() => expect(applied(), dev.output.stdout).toBeGreaterThan(before));
}

/**
 * Takes out of a command's output what may differ from the output that is shown. That is all before a first line of `…`,
 * the words in the places of those that the block lists in `varies`, and with `order="any"` the order of the lines.
 */
function comparable(output: string, shown: string, { attributes }: Block): string[] {
  const linesOf = (text: string) =>
    text
      .trim()
      .split("\n")
      .map((line) => line.trim().split(/ +/));
  const shownLines = linesOf(shown.replace(/^…\n/, ""));
  const varying = attributes.varies?.toLowerCase().split(" ") ?? [];
  const lines = linesOf(VARYING.reduce((text, pattern) => text.replace(pattern, "*"), output))
    .slice(shown.startsWith("…") ? -shownLines.length : 0)
    .map((words, line) =>
      words.map((word, at) => (varying.includes(shownLines[line]?.[at]?.toLowerCase()) ? "*" : word)).join(" "),
    );
  return attributes.order === "any" ? lines.sort() : lines;
}

const isRun = ({ language, attributes }: Block) => language === "console" || attributes.test === "run";
const runnable = PAGES.filter((page) => page !== TUTORIAL && blocksOf(page).some(isRun));

test.each([TUTORIAL, ...runnable])("%s prints what it shows", async (page) => {
  if (page !== TUTORIAL) {
    // Each page starts as after `npm start`: with the starting policy, its key and an empty session.
    await save("weir.json", startingPolicy);
    await run(`export WEIR_KEY=${dev.key}; weir subjects erase customer-17`);
  }
  for (const block of blocksOf(page)) {
    if (block.attributes.title) await save(block.attributes.title, block.text);
    if (block.attributes.test === "run") for (const line of block.text.split("\n").filter(Boolean)) await run(line);
    if (block.language !== "console") continue;
    for (const { command, output } of commandsOf(block)) {
      const printed = await run(command);
      expect
        .soft(comparable(printed, output, block), `${block.place} ${command}`)
        .toEqual(comparable(output, output, block));
    }
  }
});

test("the commands that cannot run here exist, with the options that the manual gives them", async () => {
  const helps = new Map<string, string>();
  const blocks = PAGES.flatMap(blocksOf).filter(({ language, attributes }) => language === "sh" && !attributes.test);
  for (const { place, text } of blocks) {
    for (const [line, words] of text
      .replace(/ # .*/g, "")
      .matchAll(/(?<![\w./-])weir ([a-z][a-z-]*(?: [a-z][a-z-]*(?=\s))?)(?:(?! -- )[^|&\n])*/g)) {
      if (!helps.has(words)) helps.set(words, (await weir(`${words} --help`)).stdout);
      const help = helps.get(words)!;
      // A second word is an argument where the first has no commands of its own.
      const isGroup = help.includes("\nCommands:");
      expect.soft(help, `${place} ${line}`).toContain(`Usage: weir ${isGroup ? words : words.split(" ")[0]}`);
      // A group's help leaves out the options of its default command.
      const options = isGroup ? [] : (line.match(/(?<= )--?[a-z][a-z-]*/g) ?? []);
      for (const option of options) expect.soft(help, `${place} ${line}`).toMatch(new RegExp(` ${option}\\b`));
    }
  }
  expect(helps.size).toBeGreaterThan(10);
});
