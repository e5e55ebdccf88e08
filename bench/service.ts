import { startService, type TestTenant } from "../test/worker/routes/admin/service.ts";

/** `WEIR_BENCH_SCALE=0.01` makes a quick run. */
const SCALE = Number(process.env.WEIR_BENCH_SCALE ?? 1);
const TENANTS = Math.max(3, Math.round(1000 * SCALE));
const RECORDS_PER_APPEND = 5000;
const RECORDS = Math.ceil((1_000_000 * SCALE) / RECORDS_PER_APPEND) * RECORDS_PER_APPEND;
const SMALL_LOG_RECORDS = RECORDS_PER_APPEND;
const ROUNDS = 5;
const LOG_SPAN_MS = 6 * 86_400_000;

async function medianMs(work: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[ROUNDS >> 1];
}

const rounded = (value: number): number => Number(value.toPrecision(3));

function check(holds: boolean, what: string): void {
  if (!holds) throw new Error(`Wrong answer: ${what}`);
}

/** Sessions of 20 calls, subjects of 100, values seen 10 times, and a refusal in every 50 calls. */
async function fill(tenant: TestTenant, count: number, start: number): Promise<void> {
  for (let first = 0; first < count; first += RECORDS_PER_APPEND) {
    const records = Array.from({ length: RECORDS_PER_APPEND }, (_, offset) => {
      const n = first + offset;
      const cost = n % 7;
      return {
        requestId: `request-${n}`,
        at: start + Math.floor((n * LOG_SPAN_MS) / count),
        session: `session-${Math.floor(n / 20)}`,
        subject: `subject-${Math.floor(n / 20) % (count / 100)}`,
        values: [`value-${n % (count / 10)}`, `other-${n}`],
        verdict: n % 50 ? "allowed" : "blocked",
        cost,
        findings: [
          { direction: "request", type: "email", rule: "email", action: "allow", field: "to", count: 1, cost },
        ],
      };
    });
    await tenant.probe("append", { records });
  }
}

type Read = [name: string, path: string, body: object | undefined, shown: number];

const readsFrom = (start: number): Read[] => [
  ["latest calls", "/audit/query", {}, 50],
  ["oldest day", "/audit/query", { to: start + 86_400_000 }, 50],
  ["by verdict", "/audit/query", { verdict: "blocked" }, 50],
  ["by subject", "/audit/query", { subject: "subject-3" }, 50],
  ["by session", "/audit/query", { session: "session-3" }, 20],
  ["by value", "/audit/query", { value: "value-3" }, 10],
  ["by value and verdict", "/audit/query", { value: "value-3", verdict: "allowed" }, 10],
  ["by request", "/audit/query", { request: "request-3" }, 1],
  ["usage of a week", "/usage", undefined, 8],
  ["recent sessions", "/usage/sessions", undefined, 20],
  ["costliest sessions", "/usage/sessions?order=cost", undefined, 20],
];

async function timeRead(tenant: TestTenant, [name, path, body, shown]: Read): Promise<{ ms: number; rows: number }> {
  async function read(): Promise<void> {
    const answer = (await tenant.admin(body ? "POST" : "GET", path, body)).body;
    check((answer.entries ?? answer.sessions ?? answer.series).length === shown, name);
  }
  const ms = rounded(await medianMs(read));
  await tenant.probe("countRows");
  await read();
  return { ms, rows: (await tenant.probe("counts")).rowsRead };
}

/** Whether audit queries stay as fast when there are many tenants and a long log. */
export async function run(): Promise<void> {
  const service = await startService();
  try {
    const policy = { upstreams: { openai: { protocol: "openai", url: "https://api.openai.com" } } };
    const tenants: TestTenant[] = [];
    while (tenants.length < TENANTS) tenants.push(await service.tenant(policy));

    const [, small, large] = tenants;
    const start = Date.now() - LOG_SPAN_MS;
    await fill(small, SMALL_LOG_RECORDS, start);
    await fill(large, RECORDS, start);
    check((await large.admin("GET", "/usage")).body.calls === RECORDS, "usage counts every record");

    const table: Record<string, object> = {};
    for (const read of readsFrom(start)) {
      const [few, many] = [await timeRead(small, read), await timeRead(large, read)];
      table[read[0]] = {
        shown: read[3],
        [`rows read of ${SMALL_LOG_RECORDS}`]: few.rows,
        [`rows read of ${RECORDS}`]: many.rows,
        [`ms at ${SMALL_LOG_RECORDS}`]: few.ms,
        [`ms at ${RECORDS}`]: many.ms,
      };
    }
    console.table(table);
    check((await large.admin("POST", "/audit/verify")).body.ok, "the log verifies");
  } finally {
    await service.dispose();
  }
}
