import { closeConnections } from "./client.ts";
import type { Rig } from "./rig.ts";

/** Enough for V8 to have optimised what a call runs. */
const WARM_UP_MS = 4000;

/**
 * Measures on text that the isolate has never read. A new isolate warms up on one half of the traffic, and `sample` is then
 * repeated until the other half is used up. The same is done with the halves swapped.
 */
export async function atFirstSight<Sample>(
  rig: Rig,
  sample: (round: number) => Promise<Sample>,
  passes = 2,
): Promise<Sample[]> {
  const samples: Sample[] = [];
  for (let pass = 0; pass < passes; pass++) {
    closeConnections();
    await Promise.all([rig.gateway.runtime.restart(), rig.floor.restart()]);
    rig.texts.use(pass % 2);
    for (let round = 0, started = performance.now(); performance.now() - started < WARM_UP_MS; round++)
      await sample(round);
    rig.texts.use(1 - (pass % 2));
    for (let round = 0; ; round++) {
      const taken = await sample(round);
      if (rig.texts.hasRepeated) break;
      samples.push(taken);
    }
  }
  rig.texts.use();
  return samples;
}
