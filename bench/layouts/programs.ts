import { type ChildProcess, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { COMMANDS, HELD_OUT_COMMANDS } from "./commands.ts";
import { type Printers, sql } from "./printing.ts";
import { recordsOf, type Table } from "./tables.ts";
import { type Decorations, WRITTEN } from "./written.ts";

const START_TRIES = 120;
const NOBODY = 65534;
const IS_ROOT = process.getuid?.() === 0;
const PANDAS = `import json, sys, pandas
for line in sys.stdin:
    code, records = json.loads(line)
    print(json.dumps(str(eval(code, {"frame": pandas.DataFrame(records)}))), flush=True)`;

const pathOf = (program: string): string =>
  spawnSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).stdout.trim();

const setUp = ({ labels, rows }: Table, quote = '"'): string =>
  `DROP TABLE IF EXISTS people; CREATE TABLE people (${labels.map((label) => `${quote}${label}${quote} text`).join(", ")});
  INSERT INTO people VALUES ${rows.map((row) => `(${row.map(sql).join()})`).join()};`;

/** Runs the real programs that are on PATH. Its database servers live in a temporary folder and open no port. */
export class Programs {
  readonly printers: Printers = {};
  readonly heldOutPrinters: Printers = {};
  readonly decorations: Decorations = {};
  readonly missing: string[] = [];
  readonly #folder = mkdtempSync(join(tmpdir(), "weir-layouts-"));
  readonly #closers: (() => Promise<unknown>)[] = [];

  async start(): Promise<void> {
    chmodSync(this.#folder, 0o777);
    const starts = {
      sqlite3: this.#sqlite,
      jq: this.#jq,
      git: this.#git,
      postgres: this.#postgres,
      mysqld: this.#mysql,
      python3: this.#pandas,
      chromium: this.#browser,
    };
    for (const [program, start] of Object.entries(starts)) {
      if (pathOf(program)) await start.call(this);
      else this.missing.push(program);
    }
    this.#addCommands(COMMANDS, this.printers);
    this.#addCommands(HELD_OUT_COMMANDS, this.heldOutPrinters);
  }

  async stop(): Promise<void> {
    for (const close of this.#closers) await close();
    rmSync(this.#folder, { recursive: true });
  }

  #run(program: string, args: string[], input = "", uid?: number): string {
    return execFileSync(program, args, { input, uid, cwd: this.#folder, encoding: "utf8", stdio: "pipe" });
  }

  #keep(child: ChildProcess): void {
    this.#closers.push(async () => child.kill() && once(child, "exit"));
  }

  async #serve(server: ChildProcess, [program, ...args]: string[]): Promise<void> {
    this.#keep(server);
    for (let tries = 0; spawnSync(program, args).status !== 0; tries++) {
      if (tries === START_TRIES) throw new Error(`${server.spawnfile} did not start.`);
      await sleep(500);
    }
  }

  #add(program: string, modes: string[], print: (mode: string, table: Table) => string | Promise<string>): void {
    for (const mode of modes) this.printers[`${program} ${mode}`] = (table) => print(mode, table);
  }

  #addCommands(commands: typeof COMMANDS, to: Printers): void {
    for (const [layout, [program, ...args]] of Object.entries(commands)) {
      if (pathOf(program)) to[layout] = (table) => this.#run(program, args, JSON.stringify(recordsOf(table)));
      else if (!this.missing.includes(program)) this.missing.push(program);
    }
  }

  #sqlite(): void {
    this.#add(
      "sqlite3",
      [
        "list",
        "column",
        "box",
        "line",
        "insert",
        "quote",
        "json",
        "dump",
        "table",
        "markdown",
        "html",
        "tabs",
        "csv",
        "qbox",
      ],
      (mode, table) =>
        this.#run(
          "sqlite3",
          [],
          `${setUp(table)}\n${mode === "dump" ? ".dump" : `.mode ${mode}\n.headers on\nSELECT * FROM people;`}\n`,
        ),
    );
  }

  #jq(): void {
    this.#add(
      "jq -C",
      [".", "map(to_entries)", "(.[0] | keys_unsorted), (.[] | [.[]])", "{ count: length, items: . }"],
      (filter, table) => this.#run("jq", ["-C", filter], JSON.stringify(recordsOf(table))),
    );
  }

  #git(): void {
    const git = (...args: string[]): string =>
      this.#run("git", ["-c", "user.name=ci", "-c", "user.email=ci@example.org", ...args]);
    const inFile =
      (print: () => string): Decorations[string] =>
      (text) => {
        writeFileSync(join(this.#folder, "data/out.txt"), text);
        return print();
      };
    mkdirSync(join(this.#folder, "data"));
    git("init", "-q");
    inFile(() => git("add", "data") + git("commit", "-qm", "Start"))("");
    const diff = inFile(() => git("diff", "--color=always"));
    const number = (text: string): string => this.#run("cat", ["-n"], text);
    Object.assign(this.decorations, {
      "cat -n": number,
      "grep -n": (text: string) => this.#run("grep", ["-n", ""], text),
      "grep -rn -A --color": inFile(() =>
        this.#run("grep", ["-rnE", "-m1", "-A999", "--color=always", "[A-Za-z]{3}", "data"]),
      ),
      "git diff --color": diff,
      "git blame": inFile(() => git("blame", "data/out.txt")),
      "git diff --color of cat -n": (text: string) => diff(number(text)),
      "cat -n of git diff": (text: string) => number(diff(text)),
    });
  }

  async #postgres(): Promise<void> {
    const uid = IS_ROOT ? NOBODY : undefined;
    const client = ["-h", this.#folder, "-U", "weir", "-d", "postgres"];
    this.#run("initdb", ["-D", "pg", "-U", "weir", "-E", "UTF8", "--locale=C", "--no-sync"], "", uid);
    const server = spawn("postgres", ["-D", "pg", "-F", "-k", this.#folder, "-h", ""], {
      uid,
      cwd: this.#folder,
      stdio: "ignore",
    });
    await this.#serve(server, ["pg_isready", ...client]);
    this.#add(
      "psql",
      [
        "-X",
        "-x",
        "-A",
        "-H",
        "dump",
        "--csv",
        "-Pborder=2",
        "-Plinestyle=unicode",
        "-Ax",
        "dump --column-inserts",
        "-Pborder=0",
        "-xH",
        "-xPborder=2",
        "-xPborder=0",
        "-xPlinestyle=unicode",
        "-Pformat=wrapped",
      ],
      (mode, table) => {
        const [first, ...options] = mode.split(" ");
        const printed = this.#run(
          "psql",
          [...client, "-qX", first === "dump" ? "-X" : mode],
          `${setUp(table)} SELECT * FROM people;`,
        );
        return first === "dump" ? this.#run("pg_dump", [...client, "-at", "people", ...options]) : printed;
      },
    );
  }

  async #mysql(): Promise<void> {
    const socket = `--socket=${this.#folder}/mysql.sock`;
    const server = ["--no-defaults", `--datadir=${this.#folder}/mysql`, ...(IS_ROOT ? ["--user=root"] : [])];
    const client = ["--no-defaults", socket, "-uroot", "--default-character-set=utf8mb4"];
    this.#run("mysqld", [...server, "--initialize-insecure"]);
    await this.#serve(spawn("mysqld", [...server, socket, "--skip-networking", "--mysqlx=0"], { stdio: "ignore" }), [
      "mysql",
      ...client,
      "-e",
      "CREATE DATABASE weir",
    ]);
    this.#add("mysql", ["--table", "--vertical", "--xml", "--batch", "--html", "dump"], (mode, table) => {
      const printed = this.#run(
        "mysql",
        [...client, mode === "dump" ? "--batch" : mode, "weir"],
        `${setUp(table, "`")} SELECT * FROM people;`,
      );
      return mode === "dump"
        ? this.#run("mysqldump", [...client, "--compact", "--set-gtid-purged=OFF", "weir"])
        : printed;
    });
  }

  #pandas(): void {
    if (spawnSync("python3", ["-c", "import pandas, tabulate"]).status !== 0) {
      this.missing.push("pandas and tabulate");
      return;
    }
    const python = spawn("python3", ["-c", PANDAS], { stdio: ["pipe", "pipe", "inherit"] });
    this.#keep(python);
    const answers = createInterface(python.stdout)[Symbol.asyncIterator]();
    const modes = [
      "frame.to_string()",
      "frame.to_json()",
      "frame.to_dict('split')",
      "frame.to_markdown()",
      "frame.to_html()",
      "frame.to_dict('list')",
      "frame.to_markdown(tablefmt='simple')",
    ];
    this.#add("pandas", modes, async (code, table) => {
      python.stdin.write(`${JSON.stringify([code, recordsOf(table)])}\n`);
      return JSON.parse((await answers.next()).value);
    });
  }

  async #browser(): Promise<void> {
    const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
    const browser = await chromium.launch({ executablePath: pathOf("chromium"), args });
    this.#closers.push(() => browser.close());
    const page = await browser.newPage();
    this.#add("Playwright's snapshot of", ["HTML table", "HTML form", "HTML terms"], async (layout, table) => {
      await page.setContent(await WRITTEN[layout](table));
      return page.locator("body").ariaSnapshot();
    });
  }
}
