import { createHash } from "node:crypto";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { LeaseHolders } from "../local/serve.ts";

// Several runs share one gateway, which lasts as long as any of them. Each holds a connection to it, so a run that is
// killed lets go too. Only one process can listen there, so only one uses the state folder.

/** Whoever started the gateway should have connected by then. */
const FIRST_LEASE_MS = 30_000;

/** Outside the folder, because a socket's path may have only about 100 bytes. */
function addressOf(state: string): string {
  const name = `weir-${createHash("sha256").update(resolve(state)).digest("hex").slice(0, 16)}`;
  return process.platform === "win32" ? `\\\\.\\pipe\\${name}` : join(tmpdir(), `${name}.sock`);
}

/** The gateway's side. It gives nothing if another gateway has the folder. */
export async function offerLeases(state: string): Promise<LeaseHolders | undefined> {
  const holders = new Set<Socket>();
  let phase: "starting" | "ready" | "stopping" = "starting";
  const server = createServer({ allowHalfOpen: true }).unref();
  const unused = new Promise<"stop">((stop) => {
    function stopIfUnused(): boolean {
      if (holders.size > 0) return false;
      phase = "stopping";
      stop("stop");
      return true;
    }
    setTimeout(stopIfUnused, FIRST_LEASE_MS).unref();
    server.on("connection", (socket) => {
      // The last holder's connection, and a latecomer's, end with this process.
      const leave = (): unknown => holders.delete(socket) && !stopIfUnused() && socket.end();
      socket.unref().resume().on("end", leave).on("error", leave);
      if (phase !== "stopping") holders.add(socket);
      if (phase === "ready") socket.write("ready");
    });
  });
  try {
    await once(server.listen(addressOf(state)), "listening");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EADDRINUSE") return undefined;
    throw error;
  }
  function ready(): void {
    if (phase === "stopping") return;
    phase = "ready";
    for (const socket of holders) socket.write("ready");
  }
  return { ready, unused };
}

/** Returns once the lease has ended, and with the last lease the gateway. */
export type Release = () => Promise<void>;

/** A run's side. `ended` means that the gateway went away before it was ready for this run. */
export async function takeLease(state: string): Promise<Release | "absent" | "ended"> {
  const socket = connect(addressOf(state));
  try {
    await once(socket, "connect");
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    // A gateway that was killed has left its socket behind.
    if (code === "ECONNREFUSED") rmSync(addressOf(state), { force: true });
    else if (code !== "ENOENT") throw error;
    return "absent";
  }
  // However it ends, the gateway is gone.
  const closed = new Promise<void>((done) => socket.on("error", () => done()).on("close", () => done()));
  const isReady = await Promise.race([new Promise((done) => socket.once("data", done)), closed]);
  if (!isReady) return "ended";
  return () => {
    socket.end();
    return closed;
  };
}
