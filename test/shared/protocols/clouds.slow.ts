// The contract suites once more, over the protocols that `npm test` has no time for.
import { describe, vi } from "vitest";
import { MODEL_UPSTREAMS } from "../../support/gateway.ts";

vi.mock("./drivers/drivers.ts", async (original) => {
  const { modesOf } = await original<typeof import("./drivers/drivers.ts")>();
  const { converse } = await import("./drivers/converse.ts");
  const { claudeOnBedrock, claudeOnVertex } = await import("./drivers/claude-in-clouds.ts");
  const { interactions } = await import("./drivers/interactions.ts");
  const DRIVERS = [converse, claudeOnBedrock, claudeOnVertex, interactions];
  return { DRIVERS, MODES: modesOf(DRIVERS) };
});

MODEL_UPSTREAMS.push("bedrock");

describe("contract", () => import("./contract.test.ts") as Promise<any>);
describe("replies", () => import("./reply-contract.test.ts") as Promise<any>);
describe("tool calls", () => import("./tool-calls.test.ts") as Promise<any>);
describe("schemas", () => import("./schemas.test.ts") as Promise<any>);
describe("the note", () => import("./note.test.ts") as Promise<any>);
