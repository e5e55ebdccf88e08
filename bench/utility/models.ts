import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { availableParallelism, homedir } from "node:os";
import { join } from "node:path";
import { freePort, untilServing } from "../servers.ts";

/** Holds the models and the answers that they have given. */
export const FOLDER = process.env.UTILITY_FOLDER ?? join(homedir(), ".cache", "weir-bench");

/** A CPU writes sixteen answers at once in little more time than one. */
export const CALLS_AT_ONCE = 16;

export interface Server {
  /** An OpenAI-compatible base URL, such as `http://127.0.0.1:8080/v1`. */
  url: string;
  model: string;
  key?: string;
  stop?(): void;
}

const DEFAULTS = {
  chat: {
    model: "HuggingFaceTB/SmolLM2-1.7B-Instruct",
    flags: ["--parallel", `${CALLS_AT_ONCE}`, "--ctx-size", `${512 * CALLS_AT_ONCE}`, "--cache-ram", "0"],
  },
  embedder: { model: "sentence-transformers/all-MiniLM-L6-v2", flags: ["--embeddings"] },
};

async function startLlama(file: string, flags: string[]): Promise<Pick<Server, "url" | "stop">> {
  const port = await freePort();
  const all = ["--model", file, "--port", `${port}`, "--threads", `${availableParallelism()}`, ...flags];
  const child = spawn("llama-server", all, { stdio: "ignore" });
  await once(child, "spawn").catch((cause) => {
    throw new Error("Could not start llama-server. Install llama.cpp, and put it on the PATH.", { cause });
  });
  const stop = (): void => void child.kill();
  process.once("exit", stop);
  const url = `http://127.0.0.1:${port}/v1`;
  await untilServing(child, `${url}/health`);
  return { url, stop };
}

/** The server that the environment names, or else the default model in llama.cpp, if its file is at hand. */
export async function findServer(role: keyof typeof DEFAULTS): Promise<Server | undefined> {
  const setting = (name: string): string | undefined => process.env[`UTILITY_${role.toUpperCase()}_${name}`];
  const { model, flags } = DEFAULTS[role];
  const url = setting("URL");
  if (url) return { url: url.replace(/\/$/, ""), model: setting("MODEL") ?? model, key: setting("KEY") };
  const file = join(FOLDER, `${role}.gguf`);
  return existsSync(file) ? { model, ...(await startLlama(file, flags)) } : undefined;
}
