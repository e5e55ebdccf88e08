import { test } from "vitest";
import { useGateway } from "../support/gateway.ts";
import { LOADS, Sender } from "./loads.ts";

// `npm run test:limits` sends every load, and measures buffers too.
const gateway = useGateway({ heapMegabytes: 100 });

test.for([
  "16 tool results of 0.5 MB at once, with no session",
  "16 streamed MCP results of 1 MB at once, in a session",
  "a 16 MiB image, three at once, in a session",
  "100,000 short messages, three at once, in a session",
  "11 MB of text with curly quotes, three at once, in a session",
  "15 MiB of %41, three at once, with no session",
])("%s", { timeout: 180_000 }, async (name) => {
  const sender = await Sender.on(gateway);
  await LOADS[name](sender);
  await sender.small();
});
