import { expect, onTestFinished, test } from "vitest";
import { startRuntime } from "../support/runtime.ts";

test("the meter sees heap and buffers inside a synchronous step, and the cap ends the isolate", async () => {
  const runtime = await startRuntime({ main: "test/limits/allocating-worker.ts", measure: true });
  onTestFinished(() => runtime.dispose());
  await fetch(`${runtime.url}/?heap=40&bytes=20`);
  const { peak, live } = await runtime.memory();
  expect(peak).toBeGreaterThan(53);
  expect(peak).toBeLessThan(66);
  expect(live).toBeLessThan(6);
  await expect(fetch(`${runtime.url}/?heap=160`)).rejects.toThrow();
});
