import { Agent, type IncomingHttpHeaders, request } from "node:http";

export interface Post {
  url: string;
  body: Buffer | string;
  headers?: Record<string, string>;
  method?: string;
}

export interface Timed {
  ms: number;
  /** When each piece of the body arrived, from the start of the call. */
  arrivals: [ms: number, bytes: Buffer][];
  status: number;
  headers: IncomingHttpHeaders;
  text(): string;
}

const agent = new Agent({ keepAlive: true });

/** A lean client, since `fetch` costs more than what is being measured. */
export function post({ url, body, headers, method = "POST" }: Post): Promise<Timed> {
  const bytes = Buffer.from(body);
  return new Promise((resolve, reject) => {
    const started = performance.now();
    const options = {
      method,
      agent,
      headers: { "content-type": "application/json", "content-length": bytes.length, ...headers },
    };
    const sent = request(url, options, (response) => {
      const arrivals: Timed["arrivals"] = [];
      const text = (): string => Buffer.concat(arrivals.map(([, piece]) => piece)).toString();
      response.on("data", (piece) => arrivals.push([performance.now() - started, piece])).on("error", reject);
      response.on("end", () => {
        resolve({
          ms: performance.now() - started,
          arrivals,
          status: response.statusCode ?? 0,
          headers: response.headers,
          text,
        });
      });
    });
    sent.on("error", reject).end(bytes);
  });
}

export const closeConnections = (): void => agent.destroy();
