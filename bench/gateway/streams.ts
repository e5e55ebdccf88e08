import { setTimeout as sleep } from "node:timers/promises";
import { chunks } from "../../test/shared/protocols/drivers/chat.ts";
import { openStream } from "../../test/support/upstream.ts";
import { median, report } from "../figures.ts";
import type { Timed } from "./client.ts";
import { atFirstSight } from "./first-sight.ts";
import { SLOT } from "./forms.ts";
import { type Answer, answerChat, type Rig } from "./rig.ts";
import { CANARY, chatBody, KB } from "./texts.ts";

export const TOKEN_CHARS = 4;
const TOKEN_MS = 10;
const STREAMED_CHARS = 80 * KB;
const PACED_STREAMS = 5;
const STREAM_BODY = chatBody([`Reply to ${CANARY}`], true);

/** The events of a reply that says `text` and then the placeholder, which is made once for each placeholder. */
export function eventsSaying(text: string): (placeholder: string) => string[] {
  const body = chunks({ text }, { cut: TOKEN_CHARS, unfinished: true });
  return (placeholder) => [...body, ...chunks({ text: ` ${placeholder}` }, { cut: 100 }).slice(1)];
}

export function answerAtOnce(events: (placeholder: string) => string[]): Answer {
  const made = new Map<string, Buffer>();
  return (response, placeholder) => {
    if (!made.has(placeholder)) made.set(placeholder, Buffer.from(events(placeholder).join("")));
    openStream(response).end(made.get(placeholder));
  };
}

/** Which of the upstream's tokens had been sent when the first text arrived. */
function firstToken({ arrivals }: Timed): number {
  const events = Buffer.concat(arrivals.map(([, bytes]) => bytes))
    .toString()
    .split("\n\n");
  return events.findIndex((event) => /"content":"[^"]/.test(event));
}

async function eventRate(rig: Rig): Promise<void> {
  const samples = await atFirstSight(rig, async () => {
    const text = rig.texts.take(STREAMED_CHARS).slice(0, -1).join("\n");
    // Made ahead, so that the upstream's work is in neither time.
    const [before, after] = eventsSaying(text)(SLOT)
      .join("")
      .split(SLOT)
      .map((part) => Buffer.from(part));
    rig.answer = (response, placeholder) =>
      openStream(response).end(Buffer.concat([before, Buffer.from(placeholder), after]));
    return [(await rig.viaFloor(STREAM_BODY, "stream")).ms, (await rig.viaWeir(STREAM_BODY, { session: "stream" })).ms];
  });
  const [floor, weir] = [0, 1].map((contender) => median(samples.map((times) => times[contender])));
  const rate = (time: number): string => `${(STREAMED_CHARS / TOKEN_CHARS / time).toFixed(0)},000`;
  const detail = `Weir ${rate(weir)}, the floor ${rate(floor)}; ${samples.length} streams`;
  report("Stream events a second, to parse and re-emit", floor / weir, "x", detail, { atLeast: 0.5 });
}

export async function streams(rig: Rig): Promise<void> {
  await eventRate(rig);
  const paced = eventsSaying("The harbour opens at nine, and the ferry leaves when it is full. ".repeat(18));
  rig.answer = async (response, placeholder) => {
    const started = performance.now();
    openStream(response);
    for (const [index, event] of paced(placeholder).entries()) {
      await sleep(started + index * TOKEN_MS - performance.now());
      response.write(event);
    }
    response.end();
  };
  const pairs: Timed[][] = [];
  for (let round = 0; round < PACED_STREAMS; round++)
    pairs.push([await rig.direct(STREAM_BODY), await rig.viaWeir(STREAM_BODY)]);
  const later = (of: (direct: Timed, through: Timed) => number): number =>
    median(pairs.map(([direct, through]) => of(direct, through)));
  const detail = `the median of ${PACED_STREAMS}`;
  report(
    "At 100 tokens a second, ends later by",
    later((direct, through) => (through.ms / direct.ms - 1) * 100),
    "%",
    detail,
    { atMost: 1 },
  );
  report(
    "At 100 tokens a second, first token later by",
    later((direct, through) => firstToken(through) - firstToken(direct)),
    " events",
    detail,
    { atMost: 1 },
  );
  rig.answer = answerChat;
}
