import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { MAX_PIECES_AT_ONCE } from "../shared/features/evidence/piece.ts";
import { CHAT, saying } from "../test/support/chat.ts";
import { TestGateway, type TestTenant } from "../test/support/gateway.ts";

/** `WEIR_BENCH_SCALE=0.1` times fewer calls. */
const SCALE = Number(process.env.WEIR_BENCH_SCALE ?? 1);
const PIECES = 1000;
const TIMED_CALLS = Math.max(5, Math.round(200 * SCALE));

const COMPLAINTS = ["lower back pain", "a sprained ankle", "migraine at night", "high blood pressure", "poor sleep"];
const CAUSES = ["lifting boxes at work", "a long flight", "a change of medication", "a fall on the stairs"];
const JOBS = ["nurse", "software engineer", "bus driver", "airline pilot", "teacher", "shop owner", "accountant"];

/** Health notes, loan files in JSON and Chinese notes, in everyday words that other traffic also uses. */
function pieceAt(index: number): object {
  const pick = (list: string[]): string => list[index % list.length];
  const contents = [
    `Visit ${10_000 + index} on 2024-05-${10 + (index % 20)}: the patient reports ${pick(COMPLAINTS)} after ${pick(CAUSES)}, and was asked to come back in ${2 + (index % 9)} weeks.`,
    {
      file: `L-${70_000 + index}`,
      occupation: pick(JOBS),
      annual_income: 31_017 + 83 * index,
      status: "active",
      missed_payments: index % 4,
    },
    `第${3000 + index}号病历：患者自述腰部疼痛${2 + (index % 9)}周，久坐后加重，建议每天步行三十分钟并定期复查。`,
  ];
  return { id: `piece-${index}`, content: contents[index % 3], subject: `subject-${index % 100}`, purpose: "care" };
}

async function post(
  tenant: TestTenant,
  path: string,
  body: unknown,
  headers: Record<string, string> = {},
): Promise<{ evidence?: unknown[] }> {
  const response = await tenant.post(path, body, headers);
  const json = await response.json();
  if (!response.ok) throw new Error(`${path} answered ${response.status}: ${JSON.stringify(json)}`);
  return json as object;
}

async function fill(tenant: TestTenant, session: string): Promise<void> {
  for (let first = 0; first < PIECES; first += MAX_PIECES_AT_ONCE) {
    const pieces = Array.from({ length: MAX_PIECES_AT_ONCE }, (_, offset) => pieceAt(first + offset));
    await post(tenant, `/_weir/v1/sessions/${session}/evidence`, pieces);
  }
}

const headersFor = (session: string): Record<string, string> => ({
  "x-weir-session": session,
  "x-weir-purpose": "support",
});

/** Under a purpose that no piece allows, any match is a conflict. Dry runs report them and fill no session. */
async function countConflicts(tenant: TestTenant, folder: string): Promise<void> {
  const conflictsIn = async (body: object): Promise<number> =>
    (await post(tenant, CHAT, body, { ...headersFor("full"), "x-weir-dry-run": "true" })).evidence?.length ?? 0;
  const control = { messages: [{ role: "user", content: JSON.stringify(pieceAt(0)) }] };
  if ((await conflictsIn(control)) === 0) throw new Error("Wrong answer: a quoted piece raised no conflict");
  const rows: Record<string, object> = {};
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".jsonl"))) {
    const lines = readFileSync(join(folder, file), "utf8").trim().split("\n");
    let conflicts = 0;
    for (const line of lines) {
      const { text, messages = [{ role: "user", content: text }], tools } = JSON.parse(line);
      conflicts += await conflictsIn({ model: "mock", messages, tools });
    }
    rows[file] = { calls: lines.length, conflicts };
  }
  console.table(rows);
}

function textOf(chars: number, seed: number): string {
  let text = "";
  for (let line = 0; text.length < chars; line++) {
    text += `Step ${seed}.${line}: ask the ${JOBS[line % JOBS.length]} which boxes come back after the flight, and report the status at work. `;
  }
  return text;
}

const median = (times: number[]): number => times.sort((a, b) => a - b)[times.length >> 1];

/** The two sessions take turns, and no text is sent to both, so neither gains from the other's caches. */
async function timeCalls(tenant: TestTenant, historyChars: number, newChars: number): Promise<object> {
  const times: Record<string, number[]> = { empty: [], full: [] };
  const history = Array.from({ length: historyChars / 1000 }, (_, index) => textOf(1000, -index));
  for (let call = -TIMED_CALLS; call < TIMED_CALLS; call++) {
    for (const session of Object.keys(times)) {
      const messages = [...history, `${session} ${textOf(newChars, call)}`].map((content) => ({
        role: "user",
        content,
      }));
      const body = JSON.stringify({ model: "mock", messages });
      const start = performance.now();
      await post(tenant, CHAT, body, headersFor(session));
      if (call >= 0) times[session].push(performance.now() - start);
    }
  }
  const [empty, full] = [median(times.empty), median(times.full)].map((ms) => Number(ms.toFixed(2)));
  return { "no evidence, ms": empty, [`${PIECES} pieces, ms`]: full, ratio: Number((full / empty).toFixed(2)) };
}

export async function run(dataDir: string | undefined): Promise<void> {
  const gateway = await new TestGateway().start();
  try {
    const answer = saying("Done.");
    gateway.upstream.handler = (received, response) => {
      gateway.upstream.received = [];
      return answer(received, response);
    };
    const tenant = await gateway.tenant();
    await fill(tenant, "full");
    if (dataDir) await countConflicts(tenant, join(dataDir, "traffic"));
    console.table({
      "2 KB": await timeCalls(tenant, 0, 2000),
      "2 KB after 100 KB of history": await timeCalls(tenant, 100_000, 2000),
      "100 KB, all new": await timeCalls(tenant, 0, 100_000),
    });
  } finally {
    await gateway.stop();
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await run(process.argv[2]);
