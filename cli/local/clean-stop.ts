import { once } from "node:events";
import { type ClientRequest, request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "../failure.ts";
import { send } from "../http.ts";

/** The Worker needs about four seconds at most, unless its storage hangs. */
const LIMIT_MS = 15_000;
const RETRY_MS = 200;
/** Proxies and servers give up on a request that stays silent. */
const KEEP_ALIVE_MS = 20_000;

/** Tells the Worker that it may be stopped by a request. */
export const LOCAL = { WEIR_LOCAL: "true" };

/**
 * Holds a request open to the Worker (see worker/routes/stop.ts), and gives the function that completes it. That returns
 * once open calls have ended and every record is stored.
 */
export async function prepareCleanStop(url: string, adminToken: string): Promise<() => Promise<void>> {
  let pending: ClientRequest;
  let isStopping = false;
  let outcome: Promise<number | Error>;

  function openRequest(): void {
    const headers = { authorization: `Bearer ${adminToken}` };
    pending = request(`${url}/_weir/stop`, { method: "POST", headers, agent: false });
    pending.on("socket", (socket) => socket.unref()).write(" ");
    outcome = new Promise((resolve) => {
      pending.on("error", resolve).on("response", (response) => resolve(response.resume().statusCode ?? 0));
    });
    // `wrangler dev` ends it with each reload.
    outcome.then(() => sleep(RETRY_MS, undefined, { ref: false })).then(() => isStopping || openRequest());
  }
  openRequest();
  // Connections are taken in order, so with this answer the request is known to be open.
  // It is read to its end, or workerd would print an error about a broken pipe.
  await (await send(`${url}/_weir/health`)).text();
  const keepAlive = setInterval(() => pending.write(" "), KEEP_ALIVE_MS).unref();

  return async () => {
    clearInterval(keepAlive);
    isStopping = true;
    if (pending.destroyed) openRequest();
    pending.end("stop");
    const limit = AbortSignal.timeout(LIMIT_MS);
    pending.socket?.ref();
    const answer = await Promise.race([outcome, once(limit, "abort").then(() => new Error("no answer in time"))]);
    pending.destroy();
    if (answer === 204) return;
    const reason = answer instanceof Error ? answer.message : `status ${answer}`;
    throw new Failure(
      "failed",
      `Weir did not stop cleanly (${reason}). Every disclosure is on record, but the last calls that disclosed nothing may not be.`,
    );
  };
}
