import { once } from "node:events";
import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { stripVTControlCharacters } from "node:util";
import { Failure } from "../failure.ts";
import { readRows } from "../input.ts";
import type { StateFolder } from "../local/state-folder.ts";
import { builtWorkerConfig, type WorkerConfig } from "../package.ts";
import { spawnWrangler } from "../wrangler.ts";

const CONFIG_FILE = "wrangler.json";

/** All that a deployment asks of Cloudflare. */
export interface Account {
  logIn(): Promise<void>;
  /** None if the Worker does not exist yet. */
  secretNames(): Promise<string[]>;
  /** Uploads the Worker and its secrets as one version, and gives the addresses at which it answers. */
  upload(secrets: Record<string, string>, options?: { dryRun?: boolean }): Promise<string[]>;
}

/** Settings that the owner added to the folder's copy, like routes or account_id, and the KV id, are kept. */
export function writeConfig(folder: StateFolder, name: string | undefined): WorkerConfig {
  const built = builtWorkerConfig();
  const old = folder.read<WorkerConfig>(CONFIG_FILE);
  if (old && name && name !== old.name && folder.instance()) {
    throw new Failure(
      "usage",
      `${folder.path} belongs to the Worker ${old.name}. Choose another --state for a second one.`,
    );
  }
  const namespaces = built.kv_namespaces.map(
    (own) => old?.kv_namespaces.find(({ binding }) => binding === own.binding) ?? own,
  );
  const config = { ...old, ...built, name: name ?? old?.name ?? built.name, kv_namespaces: namespaces };
  folder.write(CONFIG_FILE, config);
  return config;
}

/** Reaches the account through wrangler, with the folder's configuration. */
export function wranglerAccount(folder: StateFolder): Account {
  const pathOf = (name: string): string => resolve(join(folder.path, name));
  const config = `--config=${pathOf(CONFIG_FILE)}`;

  async function ask(...args: string[]): Promise<{ ok: boolean; output: string; errors: string }> {
    const child = spawnWrangler([...args, config], { stdio: ["ignore", "pipe", "pipe"] });
    const streams = [child.stdout, child.stderr].map((stream) => text(stream as NodeJS.ReadableStream));
    const [[code], output, errors] = await Promise.all([once(child, "exit"), streams[0], streams[1]]);
    return { ok: code === 0, output, errors: stripVTControlCharacters(errors) };
  }

  async function show(args: string[], env?: NodeJS.ProcessEnv): Promise<void> {
    const [code] = await once(spawnWrangler(args, { stdio: ["inherit", process.stderr, "inherit"], env }), "exit");
    if (code !== 0) throw new Failure("failed", `wrangler ${args[0]} failed. Its message is above.`);
  }

  return {
    async logIn() {
      const { ok, output, errors } = await ask("whoami", "--json");
      if (ok) return;
      if (!/"loggedIn": *false/.test(output + errors)) {
        throw new Failure("failed", `wrangler could not check your Cloudflare login.\n${errors.trim()}`);
      }
      if (process.stdin.isTTY) return show(["login"]);
      throw new Failure(
        "usage",
        "You are not logged in to Cloudflare. Run this in a terminal, or set CLOUDFLARE_API_TOKEN.",
      );
    },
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
