import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

export interface Received {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  body: string;
  /** The body parsed, if it is JSON. */
  json: any;
  /** Everything that arrived: request line, headers and body. */
  raw: string;
  /** Resolves when the response has ended or its connection has closed. */
  closed: Promise<void>;
}

/** Returns JSON to answer with, or writes the response itself. */
export type Handler = (received: Received, response: ServerResponse) => unknown;

/** An upstream on loopback that records the raw bytes of each request. */
export class MockUpstream {
  url = "";
  received: Received[] = [];
  handler: Handler = () => ({});
  readonly #server = createServer(async (request, response) => {
    const body = (await buffer(request).catch(() => undefined))?.toString();
    // The gateway was killed in the middle of sending.
    if (body === undefined) return;
    const { method = "", url = "", headers, rawHeaders } = request;
    const received: Received = {
      method,
      url,
      headers,
      body,
      get json() {
        return JSON.parse(body);
      },
      raw: `${method} ${url}\n${rawHeaders.join("\n")}\n\n${body}`,
      closed: new Promise((resolve) => response.once("close", resolve)),
    };
    this.received.push(received);
    const answer = await this.handler(received, response);
    if (answer === undefined || response.headersSent) return;
    response.setHeader("content-type", "application/json").end(JSON.stringify(answer));
  });

  static async start(): Promise<MockUpstream> {
    const upstream = new MockUpstream();
    upstream.#server.keepAliveTimeout = 0;
    await new Promise<void>((resolve) => upstream.#server.listen(0, "127.0.0.1", resolve));
    upstream.url = `http://127.0.0.1:${(upstream.#server.address() as AddressInfo).port}`;
    return upstream;
  }

  get last(): Received {
    return this.received[this.received.length - 1];
  }

  /** All the bytes that have arrived. */
  get raw(): string {
    return this.received.map(({ raw }) => raw).join("\n");
  }

  close(): Promise<void> {
    this.#server.closeAllConnections();
    return new Promise((resolve) => this.#server.close(() => resolve()));
  }
}

/** One server-sent event. A string is sent as it is. */
export const sse = (data: unknown, event?: string): string =>
  `${event ? `event: ${event}\n` : ""}data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`;

export function openStream(response: ServerResponse): ServerResponse {
  return response.writeHead(200, { "content-type": "text/event-stream" });
}

/** Writes events and ends the response, in writes of `bytes` bytes if given. */
export const writeEvents = (response: ServerResponse, events: string[], bytes?: number): Promise<void> =>
  writeBytes(openStream(response), Buffer.from(events.join("")), bytes);

export async function writeBytes(response: ServerResponse, all: Buffer, bytes?: number): Promise<void> {
  for (let at = 0; at < all.length; at += bytes ?? all.length) {
    await new Promise((resolve) => response.write(all.subarray(at, at + (bytes ?? all.length)), resolve));
  }
  response.end();
}

/** Cuts a text into pieces of `size` characters. */
export function pieces(text: string, size: number): string[] {
  const characters = [...text];
  return Array.from({ length: Math.ceil(characters.length / size) }, (_, index) =>
    characters.slice(index * size, (index + 1) * size).join(""),
  );
}
