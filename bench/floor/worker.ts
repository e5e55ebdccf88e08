import { DurableObject } from "cloudflare:workers";
import { createParser } from "eventsource-parser";

interface Env {
  SESSIONS: DurableObjectNamespace<SessionObject>;
  UPSTREAM: string;
}

export class SessionObject extends DurableObject<Env> {
  #calls = 0;

  charge(): number {
    this.ctx.storage.kv.put("calls", ++this.#calls);
    return this.#calls;
  }
}

/** Parses each event and emits it again. */
function reemit(): TransformStream<Uint8Array, Uint8Array> {
  const [decoder, encoder] = [new TextDecoder(), new TextEncoder()];
  let output = "";
  const parser = createParser({
    onEvent({ data }): void {
      output += `data: ${data === "[DONE]" ? data : JSON.stringify(JSON.parse(data))}\n\n`;
    },
  });
  return new TransformStream({
    transform(chunk, controller): void {
      parser.feed(decoder.decode(chunk, { stream: true }));
      controller.enqueue(encoder.encode(output));
      output = "";
    },
  });
}

/** The least that any gateway with an exact budget must do: parse, write durably once, and forward. */
export default {
  async fetch(request, env): Promise<Response> {
    const body = JSON.stringify(await request.json());
    await env.SESSIONS.getByName(request.headers.get("x-weir-session") ?? "").charge();
    const path = new URL(request.url).pathname;
    const headers = { "content-type": "application/json" };
    const reply = await fetch(env.UPSTREAM + path, { method: "POST", headers, body });
    if (reply.headers.get("content-type") !== "text/event-stream") return Response.json(await reply.json());
    return new Response(reply.body?.pipeThrough(reemit()), reply);
  },
} satisfies ExportedHandler<Env>;
