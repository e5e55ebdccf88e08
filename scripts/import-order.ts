import { posix } from "node:path";

/** Each folder may import only those before it in its list. Types count. */
export const ORDER: Readonly<Record<string, readonly string[]>> = {
  shared: [
    "base",
    "patterns",
    "detect",
    "policy",
    "documents",
    "read",
    "decide",
    "reply",
    "protocols",
    "features",
    "api",
  ],
  "shared/features": ["evidence", "oversight", "audit", "telemetry"],
  worker: ["platform", "objects", "pipeline", "features", "routes", "index.ts"],
  "worker/objects": ["fleet", "tenant", "audit", "stash", "subject", "review", "session"],
  "worker/features": ["oversight", "evidence", "telemetry", "hooks.ts"],
  "worker/routes": [
    "arrival.ts",
    "errors.ts",
    "stop.ts",
    "input.ts",
    "models",
    "files",
    "tools",
    "upstreams.ts",
    "agent",
    "sign-in",
    "admin",
    "console",
    "app.ts",
  ],
};

/** What each part of the project may import besides itself and packages. */
export const PARTS: Readonly<Record<string, readonly string[]>> = {
  shared: ["rules", "dist"],
  worker: ["shared", "dist"],
  cli: ["shared", "package.json"],
  console: ["shared", "rules"],
  client: ["shared"],
};

/** The core runs in workerd and in Node, with no bindings and no I/O. */
const PLATFORM_MODULE = /^(?:cloudflare:|node:(?!crypto$|buffer$|zlib$))/;
const SPECIFIER = /(?:^\s*(?:import|export|\})[^;"]*?\bfrom|^\s*import|\bimport\s*\()\s*"([^"]+)"/gm;

function problemWith(file: string, specifier: string): string | undefined {
  const from = file.split("/");
  if (!specifier.startsWith(".")) {
    return from[0] === "shared" && PLATFORM_MODULE.test(specifier) ? "shared/ has no bindings and no I/O" : undefined;
  }
  const to = posix.join(posix.dirname(file), specifier).split("/");
  const fork = from.findIndex((step, depth) => step !== to[depth]);
  if (fork === 0) {
    return PARTS[from[0]].includes(to[0]) ? undefined : `${from[0]}/ may import only ${PARTS[from[0]].join(", ")}`;
  }
  const parent = from.slice(0, fork).join("/");
  const order = ORDER[parent];
  if (!order) return undefined;
  const unlisted = [from[fork], to[fork]].find((name) => !order.includes(name));
  if (unlisted) return `${unlisted} has no place in the order of ${parent}/`;
  return order.indexOf(to[fork]) < order.indexOf(from[fork]) ? undefined : `${to[fork]} comes after ${from[fork]}`;
}

/** The imports of one source file that go against the order. `file` is its path from the project's root. */
export function importProblems(file: string, source: string): string[] {
  return [...source.matchAll(SPECIFIER)].flatMap(([, specifier]) => {
    const problem = problemWith(file, specifier);
    return problem ? `${file} imports ${specifier}: ${problem}` : [];
  });
}
