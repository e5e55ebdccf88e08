import { afterAll, beforeAll, expect, test } from "vitest";
import { LOADS } from "./loads.ts";
import { MAX_PEAK_MEGABYTES, MeasuredGateway } from "./measure.ts";

let gateway: MeasuredGateway;
beforeAll(async () => {
  gateway = await MeasuredGateway.start();
});
afterAll(() => gateway.stop());

test.for(Object.keys(LOADS))("%s", async (name, { annotate }) => {
  const peak = await gateway.peakWithFullCaches(LOADS[name]);
  await annotate(`${peak.toFixed(0)} MB`);
  expect(peak).toBeLessThan(MAX_PEAK_MEGABYTES);
});
