import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Failure } from "../failure.ts";

const WAIT_MINUTES = 10;

interface Callback {
  url: string;
  /** The query that the browser comes back with. */
  answer(): Promise<URLSearchParams>;
  close(): void;
}

/** Listens on loopback for the browser's return from a login (RFC 8252). A request without the `state` is turned away. */
export async function listenForCallback(port: number, state: string): Promise<Callback> {
  const server = createServer((request, response) => {
    const query = new URLSearchParams(request.url?.replace(/^[^?]*/, ""));
    const isOurs = query.get("state") === state;
    response.writeHead(isOurs ? 200 : 400, { "content-type": "text/plain", connection: "close" });
    response.end(isOurs ? "You can close this page and go back to the terminal." : "This is not the open login.");
    if (isOurs) server.emit("answer", query);
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error) => {
    throw new Failure("usage", `Port ${port} cannot be used. Choose another with --port.`).because(error);
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`,
    answer: () =>
      once(server, "answer", { signal: AbortSignal.timeout(WAIT_MINUTES * 60_000) }).then(
        ([query]) => query,
        (error) =>
          Promise.reject(new Failure("failed", `Nobody logged in for ${WAIT_MINUTES} minutes.`).because(error)),
      ),
    close: () => server.close(),
  };
}
