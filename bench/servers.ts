import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { setTimeout } from "node:timers/promises";

export async function freePort(): Promise<number> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), "close");
  return port;
}

/** A server refuses connections at first, and may then answer 503 until its model is loaded. */
export async function untilServing(child: ChildProcess, url: string, status = 200): Promise<void> {
  const isReady = (): Promise<boolean> =>
    fetch(url).then(
      (response) => response.status === status,
      () => false,
    );
  while (!(await isReady())) {
    if (child.exitCode !== null || child.signalCode) throw new Error(`This stopped: ${child.spawnargs.join(" ")}`);
    await setTimeout(200);
  }
}
