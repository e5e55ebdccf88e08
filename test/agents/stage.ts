import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";

import { reply, type Seen, see } from "../support/any-model.ts";
import { installAgentTools } from "../support/install.ts";
import { requireOffline } from "../support/offline.ts";
import { MockUpstream, type Received } from "../support/upstream.ts";
import type { Agent, Pointing } from "./agents/agent.ts";
import { createRepository, GIT_ENV, snapshotOf, writeFiles } from "./repository.ts";
import { Script } from "./script.ts";

const RUN_LIMIT_MS = 300_000;

export const WEIR = [process.execPath, resolve("dist/weir.js")];

export interface Request {
  received: Received;
  seen: Seen;
  task?: string;
}

/** A scratch home, repository and provider for one agent. Each performance starts afresh at the same paths. */
export class Stage {
  readonly #folder = mkdtempSync(join(tmpdir(), "weir-agents-"));
  readonly home = join(this.#folder, "home");
  readonly #repository = join(this.#folder, "shop");
  readonly #agent: Agent;
  provider!: MockUpstream;

  constructor(agent: Agent) {
    this.#agent = agent;
  }

  async open(): Promise<this> {
    requireOffline();
    this.provider = await MockUpstream.start();
    return this;
  }

  async close(): Promise<void> {
    await this.provider.close();
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Runs the agent with each list of arguments in turn, behind `wrapper`. */
  async perform({ env, files = {} }: Pointing, runs: string[][], wrapper: string[] = []) {
    const agent = this.#agent;
    rmSync(this.#folder, { recursive: true, maxRetries: 5 });
    mkdirSync(this.home, { recursive: true });
    writeFiles(this.home, files);
    const settings = () => Object.keys(files).map((name) => readFileSync(join(this.home, name), "utf8"));
    const settingsBefore = settings();
    createRepository(this.#repository);

    const script = new Script(agent, this.#repository);
    const requests: Request[] = [];
    this.provider.received = [];
    this.provider.handler = (received, response) => {
      const seen = see(received);
      if (!seen)
        return {
          totalTokens: 100,
          input_tokens: 100,
          currentTier: { id: "standard-tier" },
          cloudaicompanionProject: "shop",
        };
      const { answer, task } = script.answer(seen);
      return reply(received, response, answer, requests.push({ received, seen, task }));
    };
    const outcomes = [];
    for (const args of runs) {
      // Codex has to be told which thread to fork.
      const thread = `${requests[0]?.received.headers["thread-id"]}`;
      const command = [...wrapper, agent.name, ...args.map((arg) => (arg === "LAST_THREAD" ? thread : arg))];
      outcomes.push(await this.#run(command, env));
    }
    const { done, summaries } = script;
    const { raw } = this.provider;
    return {
      outcomes,
      requests,
      raw,
      done,
      summaries,
      settingsBefore,
      settings: settings(),
      ...snapshotOf(this.#repository),
    };
  }

  async #run([program, ...args]: string[], env: Pointing["env"]) {
    const PATH = [this.#agent.install(), installAgentTools(), "/usr/bin", "/bin"].join(delimiter);
    const child = spawn(program, args, {
      cwd: this.#repository,
      env: { PATH, HOME: this.home, LANG: "C.UTF-8", DO_NOT_TRACK: "1", ...GIT_ENV, ...env },
      stdio: ["ignore", "pipe", "pipe"],
      timeout: RUN_LIMIT_MS,
    });
    let output = "";
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding("utf8").on("data", (part) => (output += part));
    const [code] = await once(child, "close");
    return { code, output };
  }
}

export type Performance = Awaited<ReturnType<Stage["perform"]>>;
