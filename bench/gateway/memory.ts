import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { openStream } from "../../test/support/upstream.ts";
import { report } from "../figures.ts";
import { Inspector } from "./inspector.ts";
import { answerChat, type Rig } from "./rig.ts";
import { eventsSaying } from "./streams.ts";
import { CANARY, chatBody, KB } from "./texts.ts";

const MILLION_TOKENS = 4000 * KB;
const AT_ONCE = 4;

/** Samples while the calls are read and decided, and once more when all are waiting for the model. */
async function atOnce(
  rig: Rig,
  inspector: Inspector,
  what: string,
  bodies: string[],
  tenant = rig.tenant,
): Promise<void> {
  const waiting: (() => unknown)[] = [];
  rig.answer = (...call) => waiting.push(() => answerChat(...call));
  const calls = Promise.all(bodies.map((body, index) => rig.viaWeir(body, { tenant, session: `${what} ${index}` })));
  let peak = 0;
  while (waiting.length < bodies.length) {
    peak = Math.max(peak, await inspector.liveMegabytes());
    await Promise.race([sleep(10), calls]);
  }
  const live = await inspector.liveMegabytes();
  for (const answer of waiting) answer();
  await calls;
  report(what, Math.max(peak, live), " MB", `at the highest sample; ${live.toFixed(0)} MB while the model answers`, {
    atMost: 128,
  });
}

async function longStream(rig: Rig, inspector: Inspector): Promise<void> {
  const events = eventsSaying(
    rig.texts
      .take(100 * KB)
      .slice(0, -1)
      .join("\n"),
  );
  const sizes: number[] = [];
  rig.answer = async (response, placeholder) => {
    const all = events(placeholder);
    const lap = all.slice(0, -4).join("");
    openStream(response);
    for (let laps = 1; laps <= 20; laps++) {
      if (!response.write(lap)) await once(response, "drain");
      if (laps === 2 || laps === 20) sizes.push(await sleep(1000).then(() => inspector.liveMegabytes()));
    }
    response.end(all.slice(-4).join(""));
  };
  await rig.viaWeir(chatBody([CANARY], true));
  report("Growth from 50,000 to 500,000 events of a stream", sizes[1] - sizes[0], " MB", "", { atMost: 1 });
}

export async function memory(rig: Rig): Promise<void> {
  const inspector = await Inspector.open(rig.gateway.runtime);
  report("An isolate at rest", await inspector.liveMegabytes(), " MB", "");
  await longStream(rig, inspector);
  const conversations = Array.from({ length: AT_ONCE }, () => chatBody(rig.texts.take(MILLION_TOKENS)));
  await atOnce(rig, inspector, `${AT_ONCE} million-token conversations at once`, conversations);
  const image = { type: "image_url", image_url: { url: `data:image/png;base64,${"AAAA".repeat(4_000_000)}` } };
  const messages = [{ role: "user", content: [image, { type: "text", text: `中 ${CANARY}` }] }];
  await atOnce(
    rig,
    inspector,
    "Then a 16 MB image",
    [JSON.stringify({ messages })],
    await rig.gateway.tenant({ media: "allow" }),
  );
  inspector.close();
  rig.answer = answerChat;
}
