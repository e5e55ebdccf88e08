import { randomUUID } from "node:crypto";
import { median, ms, report } from "../figures.ts";
import { atFirstSight } from "./first-sight.ts";
import type { Rig } from "./rig.ts";
import { chatBody, KB } from "./texts.ts";

const CONNECTIONS = 32;
const CALLS_PER_CONNECTION = 4;

/** `callsPerSession` is how long a conversation goes on. Its first call opens the session, for the floor Worker too. */
async function addedLatency(
  rig: Rig,
  what: string,
  atMost: number,
  callsPerSession: number,
  bodyOf: (turn: number) => string,
  passes = 2,
): Promise<void> {
  let session = "";
  const samples = await atFirstSight(
    rig,
    async (round) => {
      if (round % callsPerSession === 0) session = randomUUID();
      const body = bodyOf(round % callsPerSession);
      return [
        (await rig.direct(body)).ms,
        (await rig.viaFloor(body, session)).ms,
        (await rig.viaWeir(body, { session })).ms,
      ];
    },
    passes,
  );
  const [direct, floor, weir] = [0, 1, 2].map((contender) => median(samples.map((times) => times[contender])));
  const detail = `Weir adds ${ms(weir - direct)}, the floor ${ms(floor - direct)}; ${samples.length} calls`;
  report(what, (weir - direct) / (floor - direct), "x", detail, { atMost });
}

export async function latency(rig: Rig): Promise<void> {
  const { texts } = rig;
  await addedLatency(rig, "2 KB call in a session", 1.5, 50, () => chatBody(texts.take(2 * KB)));
  let history: string[] = [];
  await addedLatency(rig, "100 KB conversation, one message new", 1.5, 20, (turn) => {
    history = turn === 0 ? texts.take(95 * KB) : [...history, texts.take(500).join(" ")];
    return chatBody(history);
  });
  await addedLatency(rig, "100 KB never seen before", 8, 10, () => chatBody(texts.take(100 * KB)), 6);
}

/** Each connection is a session of its own, so that every call makes a durable write, through Weir as through the floor. */
export async function throughput(rig: Rig): Promise<void> {
  let sessions: string[] = [];
  const samples = await atFirstSight(
    rig,
    async (round) => {
      if (round === 0) sessions = Array.from({ length: CONNECTIONS }, () => randomUUID());
      const bodies = sessions.map(() =>
        Array.from({ length: CALLS_PER_CONNECTION }, () => chatBody(rig.texts.take(2 * KB))),
      );
      const rateOf = async (call: (body: string, session: string) => Promise<unknown>): Promise<number> => {
        const started = performance.now();
        await Promise.all(
          sessions.map(async (session, connection) => {
            for (const body of bodies[connection]) await call(body, session);
          }),
        );
        return (CONNECTIONS * CALLS_PER_CONNECTION * 1000) / (performance.now() - started);
      };
      return [
        await rateOf((body, session) => rig.viaFloor(body, session)),
        await rateOf((body, session) => rig.viaWeir(body, { session })),
      ];
    },
    4,
  );
  const [floor, weir] = [0, 1].map((contender) => median(samples.map((rates) => rates[contender])));
  const detail = `Weir ${weir.toFixed(0)}, the floor ${floor.toFixed(0)}; ${samples.length} rounds`;
  report("Calls a second, 32 connections, 2 KB, in sessions", weir / floor, "x", detail, { atLeast: 0.7 });
}
