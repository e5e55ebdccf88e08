import type { TestGateway } from "../support/gateway.ts";
import type { Injection } from "./faulty-worker.ts";

export const FAULTY_WORKER = { main: "test/faults/faulty-worker.ts" };

/** Replaces the Worker's faults, and returns how many storage calls have thrown since the last time. */
export async function inject({ url }: TestGateway, injection: Injection): Promise<number> {
  const response = await fetch(`${url}/_faults`, { method: "POST", body: JSON.stringify(injection) });
  return (await response.json()) as number;
}
