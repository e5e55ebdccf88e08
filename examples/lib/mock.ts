import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface Call {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  body: string;
}

export interface Mock {
  url: string;
  calls: Call[];
  stop(): void;
}

/** A service on this machine that answers in JSON, and remembers what it was sent. */
export async function startMock(answer: (call: Call) => unknown): Promise<Mock> {
  const calls: Call[] = [];
  const server = createServer(async (request, response) => {
    const { method = "", url = "", headers } = request;
    const call = { method, url, headers, body: await text(request) };
    calls.push(call);
    response.setHeader("content-type", "application/json").end(JSON.stringify(answer(call)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, calls, stop: () => server.close().closeAllConnections() };
}

/** Prints what one party saw. */
export function show(title: string, lines: string[]): void {
  console.log([`## ${title}`, ...(lines.length > 0 ? lines : ["(nothing)"]), ""].join("\n"));
}
