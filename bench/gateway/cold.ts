import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { join } from "node:path";
import { TestGateway, type TestTenant } from "../../test/support/gateway.ts";
import type { Runtime } from "../../test/support/runtime.ts";
import { ms, race, report } from "../figures.ts";
import { closeConnections, post } from "./client.ts";
import { CHAT_PATH, type Rig } from "./rig.ts";
import { chatBody, KB } from "./texts.ts";

const STARTS = 7;

/** Miniflare takes time by the megabyte to encode a Worker before it launches workerd. A deployed Worker has no such step. */
const CLOCKS = { "Miniflare's start": "restarted", "workerd's launch": "launched" } as const;
type Clock = (typeof CLOCKS)[keyof typeof CLOCKS];

/** From a stopped runtime, or from the launch of its workerd, to the end of its first call. */
async function timeStart(runtime: Runtime, clock: Clock, call: (session: string) => Promise<unknown>): Promise<number> {
  closeConnections();
  const times = { restarted: performance.now(), launched: Number.NaN };
  const onLaunch = (): void => {
    times.launched = performance.now();
  };
  subscribe("child_process", onLaunch);
  await runtime.restart();
  unsubscribe("child_process", onLaunch);
  await call(`${times.restarted}`);
  return performance.now() - times[clock];
}

const firstCall = ({ runtime, url }: TestGateway, { key }: TestTenant, body: string, clock: Clock): Promise<number> =>
  timeStart(runtime, clock, async (session) => {
    const headers = { authorization: `Bearer ${key}`, "x-weir-session": session };
    const { status } = await post({ url: `${url}/openai${CHAT_PATH}`, body, headers });
    if (status !== 200) throw new Error(`The first call was answered with ${status}`);
  });

/** What a start costs beyond the floor Worker's, which is the runtime's own. `WEIR_BENCH_RELEASE` names a built checkout to compare with. */
export async function coldStart(rig: Rig): Promise<void> {
  const checkout = process.env.WEIR_BENCH_RELEASE;
  const release = checkout === undefined ? undefined : new TestGateway();
  await release?.start({ main: join(checkout ?? "", "worker/index.ts") });
  if (release) release.upstream.url = rig.upstreamUrl;
  const itsTenant = await release?.tenant({ placeholderNote: undefined });
  for (const size of [2, 100]) {
    const body = chatBody(rig.texts.take(size * KB));
    for (const [since, clock] of Object.entries(CLOCKS)) {
      const { floor, weir, released } = await race(
        STARTS,
        {
          floor: () => timeStart(rig.floor, clock, (session) => rig.viaFloor(body, session)),
          weir: () => firstCall(rig.gateway, rig.tenant, body, clock),
          released: async () => (release && itsTenant ? firstCall(release, itsTenant, body, clock) : 0),
        },
        0,
      );
      report(
        `From ${since} through a first ${size} KB call, over the floor's`,
        weir - floor,
        " ms",
        `the floor takes ${ms(floor)}`,
      );
      if (release)
        report(
          "The same against the release",
          (weir - floor) / (released - floor),
          "x",
          `which adds ${ms(released - floor)}`,
          { atMost: 1 },
        );
    }
  }
  await release?.stop();
}
