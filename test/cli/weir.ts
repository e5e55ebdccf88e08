import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { afterAll, vi } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export interface RunOptions {
  input?: string | Uint8Array;
  env?: Record<string, string>;
  bin?: string;
  /** In a process group of its own, as a shell starts a job. */
  detached?: boolean;
}

export const until = <T>(check: () => T | Promise<T>) => vi.waitFor(check, { timeout: 50_000, interval: 25 });

/** A temporary folder in which the built command runs, with none of this shell's keys. Call it at the top of a file. */
export function workspace() {
  const dir = mkdtempSync(join(tmpdir(), "weir-cli-"));
  const cleanups: (() => unknown)[] = [];
  afterAll(async () => {
    await Promise.all(cleanups.map((cleanup) => cleanup()));
    rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  });

  function launch(args: string, { input = "", env, detached, bin = join(ROOT, "dist/weir.js") }: RunOptions = {}) {
    const child = spawn(process.execPath, [bin, ...args.split(" ")], {
      cwd: dir,
      detached,
      env: { PATH: process.env.PATH, HOME: dir, ...env },
    });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const)
      child[name].setEncoding("utf8").on("data", (part) => (output[name] += part));
    child.stdin.on("error", () => {}).end(input);
    const done = once(child, "close").then(([code]) => ({ code, ...output }));
    const stop = (signal: NodeJS.Signals = "SIGTERM") => {
      child.kill(signal);
      return done;
    };
    cleanups.push(stop);
    return { child, output, done, stop };
  }

  const weir = (args: string, options?: RunOptions) => launch(args, options).done;

  return {
    dir,
    launch,
    weir,
    async json(args: string, options?: RunOptions) {
      const { stdout, stderr } = await weir(`${args} --json`, options);
      if (!stdout) throw new Error(stderr);
      return JSON.parse(stdout);
    },
    /** Runs serve or dev until it is ready. */
    async start(args: string, options?: RunOptions) {
      const running = launch(`${args} --json`, options);
      await Promise.race([once(running.child.stdout, "data"), running.done]);
      const ready = JSON.parse(running.output.stdout || "{}");
      if (!ready.url) throw new Error(running.output.stdout + running.output.stderr);
      return { ...running, ...ready };
    },
    write(name: string, content: string | Uint8Array | object) {
      const isJson = typeof content === "object" && !(content instanceof Uint8Array);
      writeFileSync(join(dir, name), isJson ? JSON.stringify(content, null, 2) : content);
    },
    read: (name: string) => readFileSync(join(dir, name), "utf8"),
    filesUnder: (name: string) =>
      readdirSync(join(dir, name), { recursive: true, encoding: "utf8" })
        .map((file) => join(dir, name, file))
        .filter((path) => statSync(path).isFile()),
    async listen(listener: RequestListener) {
      const server = createServer(listener).listen(0, "127.0.0.1");
      await once(server, "listening");
      cleanups.push(() => server.close().closeAllConnections());
      return `http://127.0.0.1:${(server.address() as any).port}`;
    },
  };
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as any;
  await once(server.close(), "close");
  return port;
}

/** A provider that records each call and repeats its last message. */
export function parrot(seen: { authorization?: string; content: string }[]): RequestListener {
  return async (request, response) => {
    const { content } = JSON.parse(await text(request)).messages.at(-1);
    seen.push({ authorization: request.headers.authorization, content });
    response.setHeader("content-type", "application/json");
    response.end(
      JSON.stringify({ choices: [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }] }),
    );
  };
}

export async function chat(base: string, key: string, content: string, headers: Record<string, string> = {}) {
  const response = await fetch(`${base}/v1/chat/completions`, {
    method: "POST",
    headers: { authorization: `Bearer ${key}`, "content-type": "application/json", connection: "close", ...headers },
    body: JSON.stringify({ model: "m", messages: [{ role: "user", content }] }),
  });
  const body: any = await response.json();
  return { status: response.status, headers: response.headers, body, content: body.choices?.[0].message.content };
}

export const answers = (url: string) =>
  fetch(`${url}/_weir/health`, { headers: { connection: "close" } }).then(
    ({ ok }) => ok,
    () => false,
  );
