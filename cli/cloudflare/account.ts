import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { stripVTControlCharacters } from "node:util";
import { Failure } from "../failure.ts";
import { readRows } from "../input.ts";
import type { StateFolder } from "../local/state-folder.ts";
import { spawnWrangler } from "../wrangler.ts";
import type { Login } from "./api.ts";
import { CONFIG_FILE } from "./config.ts";

/** What a deployment asks of Cloudflare through wrangler. */
export interface Account {
  /** Gives the accounts that the login reaches. */
  logIn(): Promise<{ id: string; name: string }[]>;
  /** For what wrangler has no command for. */
  login(): Promise<Login>;
  /** None if the Worker does not exist yet. */
  secretNames(): Promise<string[]>;
  /** Uploads the Worker and its secrets as one version, and gives the addresses at which it answers. */
  upload(secrets: Record<string, string>, options?: { dryRun?: boolean }): Promise<string[]>;
}

/** Reaches the account through wrangler, with the folder's configuration. */
export function wranglerAccount(folder: StateFolder): Account {
  const pathOf = (name: string): string => resolve(join(folder.path, name));
  const config = `--config=${pathOf(CONFIG_FILE)}`;

  async function ask(...args: string[]): Promise<{ ok: boolean; output: string; errors: string }> {
    // wrangler copies its answers, a token among them, to a log that others may read and that it keeps.
    const logs = mkdtempSync(join(tmpdir(), "weir-"));
    try {
      const env = { WRANGLER_LOG_PATH: logs };
      const child = spawnWrangler([...args, config], { stdio: ["ignore", "pipe", "pipe"], env });
      const streams = [child.stdout, child.stderr].map((stream) => text(stream as NodeJS.ReadableStream));
      const [[code], output, errors] = await Promise.all([once(child, "exit"), streams[0], streams[1]]);
      return {
        ok: code === 0,
        output,
        errors: stripVTControlCharacters(errors).replace(/^.*Logs were written.*$/m, ""),
      };
    } finally {
      rmSync(logs, { recursive: true, force: true });
    }
  }

  async function show(args: string[], env?: NodeJS.ProcessEnv): Promise<void> {
    const [code] = await once(spawnWrangler(args, { stdio: ["inherit", process.stderr, "inherit"], env }), "exit");
    if (code !== 0) throw new Failure("failed", `wrangler ${args[0]} failed. Its message is above.`);
  }

  async function must(what: string, ...args: string[]): Promise<string> {
    const { ok, output, errors } = await ask(...args);
    if (ok) return output;
    throw new Failure("failed", `wrangler could not ${what}.\n${errors.trim()}`);
  }

  return {
    async logIn() {
      const { ok, output, errors } = await ask("whoami", "--json");
      if (ok) return JSON.parse(output).accounts;
      if (!/"loggedIn": *false/.test(output + errors)) {
        throw new Failure("failed", `wrangler could not check your Cloudflare login.\n${errors.trim()}`);
      }
      if (!process.stdin.isTTY) {
        throw new Failure(
          "usage",
          "You are not logged in to Cloudflare. Run this in a terminal, or set CLOUDFLARE_API_TOKEN.",
        );
      }
      await show(["login"]);
      return JSON.parse(await must("check your Cloudflare login", "whoami", "--json")).accounts;
    },
    login: async () => JSON.parse(await must("give your Cloudflare login", "auth", "token", "--json")),
    async secretNames() {
      const { ok, output, errors } = await ask("secret", "list");
      if (ok) return (JSON.parse(output) as { name: string }[]).map(({ name }) => name);
      if (/Worker ".*" not found/.test(errors)) return [];
      throw new Failure("failed", `wrangler could not list the Worker's secrets.\n${errors.trim()}`);
    },
    async upload(secrets, { dryRun } = {}) {
      const [secretsFile, outcomeFile] = [folder.write("upload.json", secrets), folder.write("outcome.jsonl", "")];
      try {
        const args = ["deploy", config, `--secrets-file=${resolve(secretsFile)}`, ...(dryRun ? ["--dry-run"] : [])];
        await show(args, { WRANGLER_OUTPUT_FILE_PATH: resolve(outcomeFile) });
        for await (const { value } of readRows(outcomeFile))
          if (value.type === "deploy") return (value.targets ?? []) as string[];
        return [];
      } finally {
        for (const path of [secretsFile, outcomeFile]) rmSync(path, { force: true });
      }
    },
  };
}
