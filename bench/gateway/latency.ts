import { median, ms, race, report } from "../figures.ts";
import { closeConnections } from "./client.ts";
import type { Rig } from "./rig.ts";
import { chatBody, KB, proseOf } from "./texts.ts";

const CONNECTIONS = 32;
const THROUGHPUT_MS = 2000;
const COLD_STARTS = 5;

/** `callsPerSession` is how long a conversation goes on. Its first call opens the session, for the floor Worker too. */
async function addedLatency(
  rig: Rig,
  what: string,
  atMost: number,
  rounds: number,
  callsPerSession: number,
  bodyOf: (round: number) => string,
): Promise<void> {
  let body = "";
  const sessionOf = (round: number): string => `${what} ${Math.floor(round / callsPerSession)}`;
  const { direct, floor, weir } = await race(rounds, {
    direct: async (round) => {
      body = bodyOf(round);
      return (await rig.direct(body)).ms;
    },
    floor: async (round) => (await rig.viaFloor(body, sessionOf(round))).ms,
    weir: async (round) => (await rig.viaWeir(body, { session: sessionOf(round) })).ms,
  });
  report(
    what,
    (weir - direct) / (floor - direct),
    "x",
    `Weir adds ${ms(weir - direct)}, the floor ${ms(floor - direct)}`,
    { atMost },
  );
}

export async function latency(rig: Rig): Promise<void> {
  const { texts } = rig;
  await addedLatency(rig, "2 KB call in a session", 1.5, 1500, 50, () => chatBody(texts.take(2 * KB)));
  await addedLatency(rig, "The same in plain prose", 1.5, 1000, 50, (round) => chatBody(proseOf(round)));
  let history: string[] = [];
  await addedLatency(rig, "100 KB conversation, one message new", 2.5, 500, 20, (round) => {
    history = round % 20 === 0 ? texts.take(95 * KB) : [...history, texts.take(500).join(" ")];
    return chatBody(history);
  });
  await addedLatency(rig, "100 KB never seen before", 12, 150, 10, () => chatBody(texts.take(100 * KB)));
}

async function callsPerSecond(call: (connection: number) => Promise<unknown>): Promise<number> {
  const started = performance.now();
  let calls = 0;
  const connections = Array.from({ length: CONNECTIONS }, async (_, connection) => {
    for (; performance.now() - started < THROUGHPUT_MS; calls++) await call(connection);
  });
  await Promise.all(connections);
  return (calls * 1000) / (performance.now() - started);
}

export async function throughput(rig: Rig): Promise<void> {
  let calls = 0;
  await compareRates(rig, "Calls a second, 32 connections, 2 KB, no session", () => chatBody(rig.texts.take(2 * KB)));
  await compareRates(rig, "The same in plain prose", () => chatBody(proseOf(calls++)));
}

async function compareRates(rig: Rig, what: string, body: () => string): Promise<void> {
  const { floor, weir } = await race(
    3,
    {
      floor: () => callsPerSecond((connection) => rig.viaFloor(body(), `${connection}`)),
      weir: () => callsPerSecond(() => rig.viaWeir(body())),
    },
    1,
  );
  report(what, weir / floor, "x", `Weir ${weir.toFixed(0)}, the floor ${floor.toFixed(0)}`, { atLeast: 1 });
}

export async function coldStart(rig: Rig): Promise<void> {
  const call = async (): Promise<number> => (await rig.viaWeir(chatBody(rig.texts.take(100 * KB)))).ms;
  const { warm } = await race(60, { warm: call });
  const [colds, starts]: number[][] = [[], []];
  for (let start = 0; start < COLD_STARTS; start++) {
    closeConnections();
    const started = performance.now();
    await rig.gateway.runtime.restart();
    starts.push(performance.now() - started);
    // Local KV is a Worker of its own, whose start is not Weir's.
    await (await rig.gateway.runtime.miniflare.getKVNamespace("POLICIES")).get("none");
    colds.push(await call());
  }
  const { floorStart } = await race(
    3,
    {
      floorStart: async () => {
        const started = performance.now();
        await rig.floor.restart();
        return performance.now() - started;
      },
    },
    0,
  );
  report(
    "First 100 KB call on a cold isolate",
    median(colds) / warm,
    "x",
    `cold ${ms(median(colds))}, warm ${ms(warm)}`,
    { atMost: 10 },
  );
  report("Start-up, over the floor Worker's", median(starts) - floorStart, " ms", "the platform allows 1,000 ms", {
    atMost: 1000,
  });
}
