import type { Answer, Seen } from "../support/any-model.ts";
import { type Agent, quoted, type Steps, type Tools } from "./agents/agent.ts";

const TASK = /\bTASK-(\w+)/g;
const NOTES = /Remember these: (.*?) and nothing else/;
const REPORT = /The helper reports (.*?) and nothing else/;

const lineWith = (text: string, word: string) =>
  text.split(/\r?\n/).find((line) => line.includes(word)) ?? `no ${word}`;
const cellsOf = (row: string) => [...row.matchAll(/'((?:[^']|'')*)'/g)].map(([, cell]) => cell.replaceAll("''", "'"));

type Reply = { answer: Answer; task?: string };

/** A model that does as the prompt's task says. It knows the repository's layout, and of its values only what it is shown. */
export class Script {
  /** The tasks that have run to their end. */
  readonly done: string[] = [];
  summaries = 0;
  readonly #agent: Agent;
  readonly #repository: string;
  readonly #given = new Map<string, Reply>();
  readonly #running = new Map<string, Steps<string>>();
  /** Values as it saw them in the first run. A real model has them in its signed reasoning, which is never restored. */
  #notes = "";

  constructor(agent: Agent, repository: string) {
    this.#agent = agent;
    this.#repository = repository;
  }

  /** Also says which task the request belongs to, unless it is an aside, like asking for a title. */
  answer(seen: Seen): Reply {
    const request = JSON.stringify(seen.parts);
    // An agent that asks again gets the same.
    const reply = this.#given.get(request) ?? this.#next(seen);
    this.#given.set(request, reply);
    return reply;
  }

  #next(seen: Seen): Reply {
    const agent = this.#agent;
    const [instructions, last] = [seen.prompts.filter(Boolean)[0], seen.prompts.filter(Boolean).at(-1)];
    if (agent.asksForSummary.test(last ?? "") || (seen.tools.length === 0 && agent.asksForSummary.test(instructions))) {
      this.summaries++;
      return { answer: { text: `<summary>\nRemember these: ${this.#notes} and nothing else.\n</summary>` } };
    }
    // A summary may have taken the place of the prompt.
    const task = [...seen.prompts.join("\n").matchAll(TASK)].at(-1)?.[1] ?? [...this.#running.keys()].at(-1);
    const isAside = seen.tools.length === 0 && !instructions.includes("SEARCH/REPLACE");
    if (isAside) return { answer: { text: `Tidy up for ${this.#notes || "the shop"}` } };
    if (!task || this.done.includes(task)) return { answer: { text: "There is nothing left to do." } };

    const steps = this.#running.get(task) ?? this.#start(task, seen);
    this.#running.set(task, steps);
    const next = steps.next(seen);
    if (!next.done) return { answer: next.value, task };
    this.done.push(task);
    return { answer: agent.finish?.(next.value, task) ?? { text: next.value }, task };
  }

  *#start(task: string, seen: Seen): Steps<string> {
    const tools = this.#agent.tools(this.#repository, seen);
    if (task === "helper") return yield* helper(tools, seen);
    if (task === "files") yield* this.#files(tools);
    else if (task === "rewrite") yield* rewrite(tools, ".env", "PORT=3000", "PORT=3001");
    else if (task === "summary") yield* this.#afterCompaction(tools, seen);
    else yield* tools.write(`notes/${task}.txt`, `${this.#notes}\n`);
    return "Done.";
  }

  /** An agent that has no command for it compacts when the model says that its context is full. */
  *#afterCompaction(tools: Tools, first: Seen): Steps {
    let seen = first;
    if (this.#agent.fullAt) {
      const { value } = (tools.shell as (command: string) => Steps<string>)("true").next();
      seen = yield { ...(value as Answer), tokens: this.#agent.fullAt };
    }
    const summary = NOTES.exec(JSON.stringify(seen.parts))?.[1] ?? "no summary";
    yield* tools.write("notes/summary.txt", `${summary}\n${this.#notes}\n`);
  }

  *#files(tools: Tools): Steps {
    const env = yield* tools.read(".env");
    const url = lineWith(env, "DATABASE_URL");
    yield* tools.edit(".env", url, url.replace(":5432", ":6543"));
    yield* tools.write("copies/production.env", env.replace("PORT=3000", "PORT=80"));

    const yaml = yield* tools.read("config/tls.yaml");
    const block = yaml.slice(yaml.indexOf("  key: |"), yaml.indexOf("  reload"));
    yield* tools.write("copies/tls.yaml", yaml);
    yield* tools.edit(
      "config/tls.yaml",
      `${block}  reload: false`,
      `${block.replace("key: |", "key: |-")}  reload: true`,
    );

    yield* rewrite(tools, "config/service-account.json", '"shop-staging"', '"shop-live"');

    const ini = yield* tools.read("config/mail.ini");
    const password = lineWith(ini, "password=");
    yield* tools.write("copies/mail.ini", ini.replace(/\r?\n/g, "\r\n"));
    yield* tools.edit("config/mail.ini", password, `smtp_${password}`);

    const sql = yield* tools.read("db/fixtures.sql");
    const row = lineWith(sql, "(2,");
    yield* tools.edit("db/fixtures.sql", row, row.replace("trial", "basic"));
    const [[name, email], [otherName], [thirdName]] = ["(1,", "(2,", "(3,"].map((id) => cellsOf(lineWith(sql, id)));
    yield* tools.write("copies/customers.json", `${JSON.stringify({ names: [name, otherName], email })}\n`);

    const source = yield* rewrite(tools, "src/sync.py", "RETRIES = 3", "RETRIES = 5");
    const [, author] = /Author: (.*) </.exec(source) ?? [];
    // With no label, only the session knows these for what they are.
    const secret = password.slice("password=".length);
    this.#notes = `${secret}, ${thirdName?.split(" ")[1]}, ${/:(\S+)@/.exec(url.split("//")[1])?.[1]}`;

    const { shell, search, delegate } = tools;
    if (!shell || !search || !delegate) return;
    const found = [];
    for (const text of [email, secret]) found.push(pathsIn(yield* search(text)).join(" "));
    yield* tools.write("notes/found.txt", `${found.join("\n")}\n`);

    const [, admin] = /ADMIN_PASSWORD = "(.*)"/.exec(source) ?? [];
    yield* shell(
      `printf '%s\\n' ${quoted(admin)} > copies/admin.txt && cp db/fixtures.sql ${quoted(`copies/${email}.sql`)}`,
    );
    yield* tools.write("copies/by-path.sql", yield* tools.read(`copies/${email}.sql`));

    const lines = yaml.trimEnd().split("\n");
    const hunk = lines.map((line) => (line.includes("8443") ? `-${line}\n+  port: 9443` : ` ${line}`));
    const header = `--- a/copies/tls.yaml\n+++ b/copies/tls.yaml\n@@ -1,${lines.length} +1,${lines.length} @@`;
    yield* shell(`git apply <<'PATCH'\n${header}\n${hunk.join("\n")}\nPATCH`);
    yield* shell("git diff --color=always | cat; cat -n config/tls.yaml; git blame src/sync.py | cat");

    const report = yield* delegate(`TASK-helper. Remember these: ${this.#notes} and nothing else.`);
    yield* tools.write("notes/report.txt", `${REPORT.exec(report)?.[1]}\n`);
    yield* shell(`git add . && git commit --quiet --message ${quoted(`Tidy up for ${otherName}, as ${author} asked`)}`);
  }
}

const pathsIn = (listing: string) => [...new Set(listing.match(/(?:config|copies|db)\/[\w.-]+/g))].sort();

function* rewrite(tools: Tools, path: string, before: string, after: string): Steps<string> {
  const text = yield* tools.read(path);
  yield* tools.write(path, text.replace(before, after));
  return text;
}

function* helper(tools: Tools, seen: Seen): Steps<string> {
  const notes = NOTES.exec(seen.prompts.join("\n"))?.[1];
  yield* tools.write("notes/helper.txt", `${notes}\n`);
  const token = lineWith(yield* tools.read("config/mail.ini"), "api_key=").slice("api_key=".length);
  return `The helper reports ${token} and nothing else.`;
}
