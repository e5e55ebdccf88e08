import { randomBytes } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Miniflare, MiniflareOptions } from "miniflare";
import { parse } from "smol-toml";
import { bundleWorker } from "../../scripts/worker-code.ts";
import { MemoryMeter, type MemoryReading } from "./memory-meter.ts";
import { withV8Flags } from "./v8-flags.ts";

// An import would first have Node parse all of Miniflare for its export names.
const simulator: typeof import("miniflare") = createRequire(import.meta.url)("miniflare");

// workerd closes a connection after five idle seconds. While it is busy it does that late, when the next request is
// already on its way. So tests reuse none. Benchmarks do, as real clients would.
if (process.env.VITEST) {
  const undici: typeof import("undici") = createRequire(import.meta.url)("undici");
  undici.setGlobalDispatcher(new undici.Agent({ pipelining: 0 }));
}

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
/** Local workerd enforces no limit. With this it dies where Cloudflare would end the isolate, or later. */
const HEAP_MEGABYTES = 128;

export interface RuntimeOptions {
  /** Where state is kept. If left out, a temporary folder that `dispose` removes. */
  stateDir?: string;
  /** Added to the Worker's variables; `undefined` takes one away. */
  vars?: Record<string, string | undefined>;
  /** Opens the inspector, for profiles and heap sizes. */
  inspect?: boolean;
  /** A lower cap on the heap. */
  heapMegabytes?: number;
  /** Makes `memory` work, and calls slower. */
  measure?: boolean;
  /** Another entry point, from the project's root. */
  main?: string;
  /** Receives the Worker's outgoing calls in place of the network. */
  outboundService?: (request: any) => any;
}

export interface Runtime {
  /** With no slash at the end. It stays the same over a restart. */
  url: string;
  adminToken: string;
  stateDir: string;
  /** Every line that the Worker and workerd have logged. */
  logs: string[];
  miniflare: Miniflare;
  /** Calls the admin API, as the operator unless a token is given; `null` sends none. The prefix may be left off. */
  admin(method: string, path: string, body?: unknown, token?: string | null): Promise<AdminReply>;
  memory(): Promise<MemoryReading>;
  /** Kills workerd and starts it again on the same state, with these variables changed. */
  restart(vars?: RuntimeOptions["vars"]): Promise<void>;
  dispose(): Promise<void>;
}

export interface AdminReply {
  status: number;
  ok: boolean;
  headers: Headers;
  /** Parsed if it is JSON. */
  body: any;
}

async function bundle(main: string, measure = false): Promise<{ modules: object[]; exported: string[] }> {
  const { modules, exported } = await bundleWorker({
    ...(measure ? { stdin: { contents: MemoryMeter.entryAround(main), resolveDir: ROOT } } : { entryPoints: [main] }),
    // Stack traces are easier to follow with lines.
    minifyWhitespace: measure,
  });
  return { modules: modules.map(({ name, ...module }) => ({ path: join(ROOT, name), ...module })), exported };
}

const bundles = new Map<string, ReturnType<typeof bundle>>();

/** Runs the Worker in real workerd, with the bindings, flags and date of wrangler.toml. */
export async function startRuntime(options: RuntimeOptions = {}): Promise<Runtime> {
  const config: any = parse(readFileSync(join(ROOT, "wrangler.toml"), "utf8"));
  const main = options.main ?? (config.main as string);
  const key = `${main} ${options.measure}`;
  if (!bundles.has(key)) bundles.set(key, bundle(main, options.measure));
  const { modules, exported } = await bundles.get(key)!;
  const objects = (config.durable_objects?.bindings ?? [])
    .filter(({ class_name }: any) => exported.includes(class_name))
    .map(({ name, class_name }: any) => [name, { className: class_name, useSQLite: true }]);
  const stateDir = options.stateDir ?? mkdtempSync(join(tmpdir(), "weir-"));
  const logs: string[] = [];
  const vars = {
    // The same for every runtime, so that one can open the state folder of another.
    WEIR_MASTER_SECRET: "master secret for tests only",
    WEIR_ADMIN_TOKEN: randomBytes(16).toString("hex"),
    ...options.vars,
  };

  const meter = new MemoryMeter();
  const flags = [
    `--max-old-space-size=${options.heapMegabytes ?? HEAP_MEGABYTES}`,
    ...(options.measure ? MemoryMeter.flags : []),
  ];
  const create = (port: number): Miniflare =>
    new simulator.Miniflare({
      name: config.name,
      compatibilityDate: config.compatibility_date,
      compatibilityFlags: config.compatibility_flags,
      kvNamespaces: config.kv_namespaces?.map(({ binding }: any) => binding),
      modulesRoot: ROOT,
      modules,
      durableObjects: Object.fromEntries(objects),
      bindings: JSON.parse(JSON.stringify({ ...config.vars, ...vars })),
      outboundService: options.outboundService,
      host: "127.0.0.1",
      port: 0,
      // As in `weir serve`: Miniflare's own Workers stay off a call's path.
      unsafeDirectSockets: [{ host: "127.0.0.1", port }],
      stripCfConnectingIp: false,
      inspectorPort: options.inspect ? 0 : undefined,
      cf: false,
      defaultPersistRoot: stateDir,
      handleStructuredLogs: ({ message }: { message: string }) => void (meter.take(message) || logs.push(message)),
    } as MiniflareOptions);
  const start = (port: number): Miniflare => withV8Flags(flags, () => create(port));

  const miniflare = start(0);
  const { origin, port } = await miniflare.unsafeGetDirectURL();
  const runtime: Runtime = {
    url: origin,
    adminToken: vars.WEIR_ADMIN_TOKEN,
    stateDir,
    logs,
    miniflare,
    async admin(method, path, body, token = runtime.adminToken) {
      const response = await fetch(`${origin}${path.startsWith("/_weir/") ? "" : "/_weir/admin"}${path}`, {
        method,
        headers: token === null ? {} : { authorization: `Bearer ${token}` },
        body: body === undefined ? undefined : JSON.stringify(body),
      });
      const { status, ok, headers } = response;
      const isJson = headers.get("content-type")?.startsWith("application/json");
      return { status, ok, headers, body: await (isJson ? response.json() : response.text()) };
    },
    memory: () => meter.read(origin),
    async restart(changed) {
      await runtime.miniflare.dispose();
      Object.assign(vars, changed);
      runtime.miniflare = start(Number(port));
      await runtime.miniflare.ready;
    },
    async dispose() {
      await runtime.miniflare.dispose();
      if (!options.stateDir) rmSync(stateDir, { recursive: true, force: true });
    },
  };
  return runtime;
}
