import type { Headers, TestGateway, TestTenant } from "../../../support/gateway.ts";
import type { Handler, Received } from "../../../support/upstream.ts";

export interface ToolCall {
  name: string;
  input: any;
}

/** One turn of a conversation, in no protocol's form. A `tool` turn answers the first call of the turn before it. */
export type Turn =
  { role: "system" | "user" | "tool"; text: string } | { role: "assistant"; text?: string; calls?: ToolCall[] };

/** What a mock model says, or what a client made of it. */
export interface Said {
  text?: string;
  reasoning?: string;
  calls?: ToolCall[];
}

export interface Heard extends Required<Said> {
  /** The reply ended in the protocol's way of saying that it was filtered. */
  filtered: boolean;
  /** Every byte that the client received. */
  raw: string;
  headers: globalThis.Headers;
}

export interface AskOptions {
  stream?: boolean;
  headers?: Headers;
  key?: string;
  /** The schema of a strict tool named `act`. */
  tool?: any;
  /** The schema of the answer. */
  output?: any;
  /** Told whenever a streaming SDK takes a tool call for complete. */
  onCall?: () => void;
}

export interface Cutting {
  /** Characters in each delta, or a function that cuts a text. */
  cut?: number | ((text: string) => string[]);
  /** Bytes in each write. */
  bytes?: number;
  /** End the stream after the text, without the events that finish it. */
  unfinished?: boolean;
}

/** Speaks one model protocol on both sides of Weir: as its official SDK, and as a mock of the provider. */
export interface Driver {
  name: string;
  /** The upstream of a test tenant that it calls. */
  upstream: string;
  /** Answers in the form that was asked for, streamed or not. */
  mock(script: (received: Received) => Said | Promise<Said>, cutting?: Cutting): Handler;
  /** Rejects with the SDK's own error, which has a `status`. */
  ask(gateway: TestGateway, tenant: TestTenant, turns: Turn[], options?: AskOptions): Promise<Heard>;
  /** The text of a streamed reply's bytes, where that is not UTF-8 as it stands. */
  decode?(bytes: Buffer): string;
  /** The conversation in a request that the mock received, as JSON, an entry for each turn. */
  history(received: Received): string[];
  /** The schemas in such a request. */
  schemas(received: Received): Pick<AskOptions, "tool" | "output">;
}

/** A `fetch` for an SDK that keeps a copy of the last response. */
export function recordingFetch(decode = (bytes: Buffer) => `${bytes}`) {
  const seen = { raw: Promise.resolve(""), headers: new globalThis.Headers(), calls: 0 };
  const recording: typeof fetch = async (input, init) => {
    const response = await fetch(input, init);
    seen.calls++;
    seen.headers = response.headers;
    seen.raw = response
      .clone()
      .arrayBuffer()
      .then((bytes) => decode(Buffer.from(bytes)))
      .catch(() => "");
    return response;
  };
  return { seen, fetch: recording };
}
