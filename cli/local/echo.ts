import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readBody } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { NOTE } from "../../shared/decide/note.ts";
import { parseObject } from "../input.ts";
import { HOST } from "./runtime.ts";

const PLACEHOLDER = /\[([A-Z][A-Z\d_]{0,63})_([a-z\d]{4})([a-z\d]{4}(?:_\d[a-z])?)\]/g;
/** Short enough to cut placeholders in two, as a model's tokens do. */
const STREAM_PIECE = /.{1,6}/gsu;
const STREAM_PAUSE_MS = 10;
/** Only a reply's opening is slowed down to be watched. */
const PACED_PIECES = 200;

interface ChatCall {
  model?: string;
  stream?: boolean;
  messages?: { content?: string | { text?: string }[] | null }[];
}

/** Weir restores placeholders in a reply, so the first line spells them in a way that it leaves alone. */
function answerTo({ messages }: ChatCall): string {
  const content = messages?.at(-1)?.content ?? "";
  const text = typeof content === "string" ? content : content.map((part) => part.text ?? "").join("");
  // The note is addressed to the model, which would not repeat it.
  const seen = text.replace(`${NOTE}\n\n`, "");
  // An id after the word "secret" would be redacted as one.
  const shown = seen.replace(PLACEHOLDER, (_, label: string, ...id: string[]) =>
    label === "SECRET" ? "<secret>" : `<${label.toLowerCase()} ${id[0]}-${id[1]}>`,
  );
  return `The provider saw: ${shown}\nYou get back: ${seen}`;
}

async function answerChat(call: ChatCall, response: ServerResponse): Promise<void> {
  const content = answerTo(call);
  const head = { id: "chatcmpl-echo", created: Math.floor(Date.now() / 1000), model: call.model ?? "echo" };
  if (!call.stream) {
    const choices = [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }];
    response.end(`${JSON.stringify({ ...head, object: "chat.completion", choices }, null, 2)}\n`);
    return;
  }
  const send = (delta: object, finish_reason: string | null = null): boolean =>
    response.write(
      `data: ${JSON.stringify({ ...head, object: "chat.completion.chunk", choices: [{ index: 0, delta, finish_reason }] })}\n\n`,
    );
  response.setHeader("content-type", "text/event-stream");
  send({ role: "assistant", content: "" });
  for (const [index, piece] of (content.match(STREAM_PIECE) ?? []).entries()) {
    send({ content: piece });
    if (index < PACED_PIECES) await sleep(STREAM_PAUSE_MS);
  }
  send({}, "stop");
  response.end("data: [DONE]\n\n");
}

/**
 * Starts a stand-in for a provider on loopback, and gives its address. It answers Chat Completions with what it was
 * sent, and any other path, as a tool, with the body itself. It takes another port if `port` is in use, and does
 * not keep the process alive.
 */
export async function startEcho(port = 0): Promise<string> {
  const server = createServer(async (request, response) => {
    response.setHeader("content-type", "application/json");
    try {
      const body = parseObject(await readBody(request)) ?? {};
      if (request.url?.includes("/chat/completions")) await answerChat(body, response);
      else response.end(JSON.stringify({ received: body }));
    } catch {
      response.statusCode = 400;
      response.end('{"error":{"message":"The echo takes messages with text in them."}}');
    }
  });
  server.on("connection", (socket) => socket.unref());
  const listen = (on: number): Promise<unknown> => once(server.listen(on, HOST).unref(), "listening");
  await listen(port).catch((error) => (error.code === "EADDRINUSE" ? listen(0) : Promise.reject(error)));
  return `http://${HOST}:${(server.address() as AddressInfo).port}`;
}
