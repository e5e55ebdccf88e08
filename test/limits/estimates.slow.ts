import { afterEach, beforeEach, expect, test } from "vitest";
import { MB, SHARES } from "../../shared/base/memory.ts";
import { AUTOMATA_BYTES } from "../../shared/detect/rulebook.ts";
import { DECISION_BYTES_PER_FINDING, DECISION_BYTES_PER_PASSAGE, workBytesOf } from "../../shared/read/cost.ts";
import { newSession } from "../support/chat.ts";
import { chatOf, history, said, TABLES, times, withImage } from "./inputs.ts";
import { MeasuredGateway } from "./measure.ts";

let gateway: MeasuredGateway;
beforeEach(async () => {
  gateway = await MeasuredGateway.start();
});
afterEach(() => gateway.stop());

/** Each body with the number of its findings. */
const BODIES: Record<string, () => [string, number]> = {
  "a conversation": () => [chatOf(history(2_000_000, "curly quotes", 1)), 0],
  "short messages": () => [chatOf(times(20_000, (index) => ({ role: "user", content: `ok ${index}` }))), 0],
  "a JSON table": () => [said(TABLES.json(10_000)), 40_000],
  "a CSV table": () => [said(TABLES.csv(10_000)), 40_000],
  "an image": () => [withImage(12_000_000, "中"), 0],
};

test.for(Object.keys(BODIES))("what is reserved for %s covers what it takes", async (name, { annotate }) => {
  const [body, findings] = BODIES[name]();
  const passages = JSON.parse(body).messages.length;
  const forDecision = passages * DECISION_BYTES_PER_PASSAGE + findings * DECISION_BYTES_PER_FINDING;
  const reserved = (workBytesOf(Buffer.from(body)) + forDecision) / MB;
  const atRest = await gateway.live();
  const peak = await gateway.peakOf((sender) => sender.chat(body, newSession()));
  const taken = peak - atRest - (await gateway.caches()).held;
  await annotate(`reserved ${reserved.toFixed(0)} MB, took ${taken.toFixed(0)} MB`);
  expect(taken).toBeLessThan(reserved);
  expect(taken).toBeGreaterThan(reserved / 5);
});

test("what is resident fits its share, and the caches keep no more alive than they count", async ({ annotate }) => {
  const atRest = await gateway.live();
  expect(atRest).toBeLessThan(SHARES.resident / MB);
  await gateway.sender.fillCaches();
  const [live, { held }] = [await gateway.live(), await gateway.caches()];
  await annotate(`${atRest.toFixed(0)} MB at rest, then ${live.toFixed(0)} MB with ${held.toFixed(0)} MB counted`);
  expect(held).toBeGreaterThan(10);
  expect(live - held).toBeLessThan(atRest + AUTOMATA_BYTES / MB);
});
