import { join } from "node:path";
import { TestGateway, type TestTenant } from "../../test/support/gateway.ts";
import { ms, race, report } from "../figures.ts";
import { closeConnections, post } from "./client.ts";
import { CHAT_PATH, type Rig } from "./rig.ts";
import { chatBody, KB } from "./texts.ts";

const STARTS = 7;

/** From a stopped runtime to the end of its first call. */
async function firstCall({ runtime, url }: TestGateway, { key }: TestTenant, body: string): Promise<number> {
  closeConnections();
  const started = performance.now();
  await runtime.restart();
  const headers = { authorization: `Bearer ${key}`, "x-weir-session": `${started}` };
  const { status } = await post({ url: `${url}/openai${CHAT_PATH}`, body, headers });
  if (status !== 200) throw new Error(`The first call was answered with ${status}`);
  return performance.now() - started;
}

/** What a start costs beyond the floor Worker's, which is the runtime's own. `WEIR_BENCH_RELEASE` names a built checkout to compare with. */
export async function coldStart(rig: Rig): Promise<void> {
  const checkout = process.env.WEIR_BENCH_RELEASE;
  const release = checkout === undefined ? undefined : new TestGateway();
  await release?.start({ main: join(checkout ?? "", "worker/index.ts") });
  if (release) release.upstream.url = rig.upstreamUrl;
  const itsTenant = await release?.tenant({ placeholderNote: undefined });
  for (const size of [2, 100]) {
    const body = chatBody(rig.texts.take(size * KB));
    const { floor, weir, released } = await race(
      STARTS,
      {
        floor: async () => {
          closeConnections();
          const started = performance.now();
          await rig.floor.restart();
          await rig.viaFloor(body, `${started}`);
          return performance.now() - started;
        },
        weir: () => firstCall(rig.gateway, rig.tenant, body),
        released: async () => (release && itsTenant ? firstCall(release, itsTenant, body) : 0),
      },
      0,
    );
    report(`Start and first ${size} KB call, over the floor's`, weir - floor, " ms", `the floor takes ${ms(floor)}`);
    if (release)
      report(
        "The same against the release",
        (weir - floor) / (released - floor),
        "x",
        `which adds ${ms(released - floor)}`,
        { atMost: 1 },
      );
  }
  await release?.stop();
}
