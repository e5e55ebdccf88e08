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
  return { id: `piece-${index}`, content: contents[index % 3], subject: "full", purpose: "care" };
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

/** The subject `full` has the pieces, from another session. */
const headersFor = (subject: string, session = subject, purpose = "support"): Record<string, string> => ({
  "x-weir-session": session,
  "x-weir-subject": subject,
  "x-weir-purpose": purpose,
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

interface Timing {
  historyChars?: number;
  newChars: number;
  /** Each call opens a session. */
  isFirst?: boolean;
  /** Each call quotes a piece for its own purpose, and so has a reply to check and to remember. */
  quotes?: boolean;
}

/** The two subjects take turns, and no text is sent for both, so neither gains from the other's caches. */
async function timeCalls(tenant: TestTenant, { historyChars = 0, newChars, isFirst, quotes }: Timing): Promise<object> {
  const times: Record<string, number[]> = { empty: [], full: [] };
  const history = Array.from({ length: historyChars / 1000 }, (_, index) => textOf(1000, -index));
  const quotation = quotes ? JSON.stringify(pieceAt(0)) : "";
  for (let call = -TIMED_CALLS; call < TIMED_CALLS; call++) {
    for (const subject of Object.keys(times)) {
      const messages = [...history, `${subject} ${textOf(newChars, call)}${quotation}`].map((content) => ({
        role: "user",
        content,
      }));
      const body = JSON.stringify({ model: "mock", messages });
      const headers = headersFor(subject, isFirst ? `${subject} ${call}` : subject, quotes ? "care" : "support");
      const start = performance.now();
      await post(tenant, CHAT, body, headers);
      if (call >= 0) times[subject].push(performance.now() - start);
    }
  }
  const [empty, full] = [median(times.empty), median(times.full)].map((ms) => Number(ms.toFixed(2)));
  return { "no evidence, ms": empty, [`${PIECES} pieces, ms`]: full, ratio: Number((full / empty).toFixed(2)) };
}

export async function run(dataDir: string | undefined): Promise<void> {
  const gateway = await new TestGateway().start();
  try {
    let replies = 0;
    gateway.upstream.handler = (received, response) => {
      gateway.upstream.received = [];
      return saying(`Answer ${replies++}: rest today, walk tomorrow, and phone the clinic if nothing improves.`)(
        received,
        response,
      );
    };
    const tenant = await gateway.tenant();
    await fill(tenant, "registry");
    if (dataDir) await countConflicts(tenant, join(dataDir, "traffic"));
    console.table({
      "2 KB": await timeCalls(tenant, { newChars: 2000 }),
      "2 KB after 100 KB of history": await timeCalls(tenant, { historyChars: 100_000, newChars: 2000 }),
      "100 KB, all new": await timeCalls(tenant, { newChars: 100_000 }),
      "2 KB, first in its session": await timeCalls(tenant, { newChars: 2000, isFirst: true }),
      "2 KB that quotes a piece": await timeCalls(tenant, { newChars: 2000, quotes: true }),
    });
  } finally {
    await gateway.stop();
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await run(process.argv[2]);
