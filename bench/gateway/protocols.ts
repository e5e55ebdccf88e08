import { blocksOf, messageEvents, messageOf } from "../../test/shared/protocols/drivers/anthropic.ts";
import { chunks, completion } from "../../test/shared/protocols/drivers/chat.ts";
import type { Cutting, Said } from "../../test/shared/protocols/drivers/driver.ts";
import { generated, generatedChunks, partsOf, STOP } from "../../test/shared/protocols/drivers/gemini.ts";
import { outputOf, responseEvents, responseOf } from "../../test/shared/protocols/drivers/responses.ts";
import { pieces, sse } from "../../test/support/upstream.ts";
import { ms, race, report } from "../figures.ts";
import { answerChat, CHAT_PATH, type Rig } from "./rig.ts";
import { TOKEN_CHARS } from "./streams.ts";
import { chatBody, KB } from "./texts.ts";

interface Form {
  path(stream: boolean): string;
  body(texts: string[], stream: boolean): string;
  whole(said: Said): unknown;
  /** Missing where there are no streams of text. */
  events?(said: Said, cutting: Cutting): string[];
  /** A tool's answer is pseudonymized, so nothing comes back restored. */
  isTool?: true;
}

const SLOT = "\u2042";
const turns = <Turn>(texts: string[], turn: (text: string, fromModel: boolean) => Turn): Turn[] =>
  texts.map((text, index) => turn(text, index % 2 === 1));
const message = (content: string, fromModel: boolean): object => ({ role: fromModel ? "assistant" : "user", content });

const responses = (store: boolean): Form => ({
  path: () => "/openai/v1/responses",
  body: (texts, stream) => JSON.stringify({ model: "mock", stream, store, input: turns(texts, message) }),
  whole: (said) => responseOf(outputOf(said), { store }),
  events: (said, cutting) => responseEvents(responseOf(outputOf(said), { store }), cutting),
});

const FORMS: Record<string, Form> = {
  Chat: { path: () => `/openai${CHAT_PATH}`, body: chatBody, whole: completion, events: chunks },
  Responses: responses(false),
  "Responses, stored": responses(true),
  Anthropic: {
    path: () => "/anthropic/v1/messages",
    body: (texts, stream) =>
      JSON.stringify({ model: "mock", max_tokens: 1024, stream, messages: turns(texts, message) }),
    whole: (said) => messageOf(blocksOf(said)),
    events: (said, cutting) => messageEvents(blocksOf(said), cutting),
  },
  Gemini: {
    path: (stream) => `/gemini/v1beta/models/mock:${stream ? "streamGenerateContent?alt=sse" : "generateContent"}`,
    body: (texts) =>
      JSON.stringify({
        contents: turns(texts, (text, fromModel) => ({ role: fromModel ? "model" : "user", parts: [{ text }] })),
      }),
    whole: (said) => generated(partsOf(said), STOP),
    events: (said, cutting) => generatedChunks(said, cutting).map((chunk) => sse(chunk)),
  },
  MCP: {
    path: () => "/mcp",
    body: (texts) =>
      JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "save", arguments: { texts } } }),
    whole: ({ text }) => ({ jsonrpc: "2.0", id: 1, result: { content: [{ type: "text", text }] } }),
    isTool: true,
  },
  HTTP: {
    path: () => "/http/notes",
    body: (texts) => JSON.stringify({ texts }),
    whole: ({ text }) => ({ text }),
    isTool: true,
  },
};

/** Each protocol against Chat, on unseen text of the same size, in a session. */
export async function protocols(rig: Rig): Promise<void> {
  // As memory, a tool takes any text and pseudonymizes it, which is the same work as for a model.
  const tool = { sink: "memory", credential: { name: "PROVIDER_KEY" } };
  const tenant = await rig.gateway.tenant({
    upstreams: { mcp: { protocol: "mcp", ...tool }, http: { protocol: "http", ...tool } },
  });
  const cutting = { cut: (text: string): string[] => pieces(text, TOKEN_CHARS) };

  for (const [size, requestChars, replyChars, rounds] of [
    ["2 KB", 2 * KB, 400, 200],
    ["100 KB", 100 * KB, 4000, 30],
  ] as const) {
    const text = "The harbour opens at nine, and the ferry leaves when it is full. ".repeat(replyChars / 65);
    for (const stream of [false, true]) {
      const forms = Object.entries(FORMS).filter(([, form]) => !stream || form.events);
      const contenders = forms.map(([name, form]) => {
        const said = { text: `${text}${SLOT}` };
        const reply = stream ? (form.events?.(said, cutting) ?? []).join("") : JSON.stringify(form.whole(said));
        const call = async (round: number): Promise<number> => {
          rig.answer = (response, placeholder) =>
            response
              .setHeader("content-type", stream ? "text/event-stream" : "application/json")
              .end(reply.replaceAll(SLOT, placeholder));
          const session = `${name} ${size} ${stream} ${Math.floor(round / 20)}`;
          const options = { tenant, path: form.path(stream), session, expected: form.isTool && "[EMAIL_" };
          return (await rig.viaWeir(form.body(rig.texts.take(requestChars), stream), options)).ms;
        };
        return [name, call] as const;
      });
      const { Chat, ...others } = await race(rounds, Object.fromEntries(contenders));
      for (const [name, time] of Object.entries(others)) {
        report(
          `${name}, ${size}, ${stream ? "streamed" : "whole"}`,
          time / Chat,
          "x",
          `${ms(time)}, Chat ${ms(Chat)}`,
          { atMost: 1.5 },
        );
      }
    }
  }
  rig.answer = answerChat;
}
