import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream";
import { HOST } from "../local/runtime.ts";
import { randomSecret } from "../local/state-folder.ts";
import type { Setup } from "./agents/setup.ts";
import type { RunGateway } from "./gateway.ts";

interface Doorway {
  url: string;
  /** Of the calls that have come through. */
  requestIds: Set<string>;
  close(): void;
}

/**
 * A run's own way into the gateway. It adds Weir's headers, which not every agent can be made to send, so the agent
 * keeps its login and never sees Weir's key. Its path is secret, since any user of this machine can reach the port.
 */
export async function openDoorway({ url, key }: RunGateway, { needsSession, reroute }: Setup): Promise<Doorway> {
  const prefix = `/${randomSecret().slice(0, 24)}`;
  const session = needsSession && { "x-weir-session": crypto.randomUUID() };
  const requestIds = new Set<string>();
  const server = createServer((request, response) => {
    if (!request.url?.startsWith(`${prefix}/`)) return void response.writeHead(404).end();
    const asked = request.url.slice(prefix.length);
    const forwarded = forward(url, {
      method: request.method,
      path: reroute?.(asked, request.headers) ?? asked,
      headers: { ...session, ...request.headers, host: new URL(url).host, connection: "close", "x-weir-key": key },
    });
    forwarded.on("response", (answer) => {
      const id = answer.headers["x-weir-request-id"];
      if (typeof id === "string") requestIds.add(id);
      // A break on either side ends the other, which is how both hear of it.
      pipeline(answer, response.writeHead(answer.statusCode as number, answer.headers), () => {});
    });
    forwarded.on("error", ({ message }) => {
      if (response.headersSent) return void response.destroy();
      const error = { message: `Weir's gateway did not answer (${message}). Start weir run again.` };
      response.writeHead(502, { "content-type": "application/json" }).end(JSON.stringify({ error }));
    });
    response.on("close", () => forwarded.destroy());
    request.pipe(forwarded);
  });
  await once(server.listen(0, HOST), "listening");
  return {
    url: `http://${HOST}:${(server.address() as AddressInfo).port}${prefix}`,
    requestIds,
    close: () => server.close().closeAllConnections(),
  };
}
