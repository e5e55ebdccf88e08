import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { MB, SHARES } from "../../shared/base/memory.ts";
import { LOADS } from "../../test/limits/loads.ts";
import { MAX_PEAK_MEGABYTES, MeasuredGateway } from "../../test/limits/measure.ts";
import { openStream } from "../../test/support/upstream.ts";
import { report } from "../figures.ts";
import { Inspector } from "./inspector.ts";
import type { Rig } from "./rig.ts";
import { eventsSaying } from "./streams.ts";
import { CANARY, chatBody, KB } from "./texts.ts";

const SHOWN = {
  "Three million-token conversations": "three turns of three million-token conversations, curly quotes, in a session",
  "20,000 customers as JSON": "20,000 customers as json to a model, twice, in a session",
  "20,000 customers as CSV": "20,000 customers as csv to a model, twice, in a session",
  "16 tool results of 0.5 MB": "16 tool results of 0.5 MB at once, in a session",
  "Three 16 MiB images": "a 16 MiB image, three at once, in a session",
};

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
  await longStream(rig, inspector).finally(() => inspector.close());

  const gateway = await MeasuredGateway.start();
  try {
    report("An isolate at rest", await gateway.live(), " MB", "", { atMost: SHARES.resident / MB });
    for (const [what, load] of Object.entries(SHOWN)) {
      const peak = await gateway.peakWithFullCaches(LOADS[load]);
      report(what, peak, " MB", "at the peak, with the caches full", { atMost: MAX_PEAK_MEGABYTES });
    }
  } finally {
    await gateway.stop();
  }
}
