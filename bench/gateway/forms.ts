import { blocksOf, messageEvents, messageOf } from "../../test/shared/protocols/drivers/anthropic.ts";
import { chunks, completion } from "../../test/shared/protocols/drivers/chat.ts";
import { contentOf, conversed, converseEvents } from "../../test/shared/protocols/drivers/converse.ts";
import type { Cutting, Said } from "../../test/shared/protocols/drivers/driver.ts";
import { chunksOf, frame, PADDING } from "../../test/shared/protocols/drivers/frames.ts";
import { generated, generatedChunks, partsOf, STOP } from "../../test/shared/protocols/drivers/gemini.ts";
import { interactionEvents, interactionOf, stepsOf } from "../../test/shared/protocols/drivers/interactions.ts";
import { outputOf, responseEvents, responseOf } from "../../test/shared/protocols/drivers/responses.ts";
import { sse } from "../../test/support/upstream.ts";
import { CHAT_PATH } from "./rig.ts";
import { chatBody } from "./texts.ts";

/** A call and its answer in one protocol. */
interface Form {
  path(stream: boolean): string;
  body(texts: string[], stream: boolean): string;
  whole(said: Said): unknown;
  /** Missing where there are no streams of text. */
  events?(said: Said, cutting: Cutting): string[];
  /** For a stream in AWS's frames: the frame for one event. */
  frame?(event: string): Uint8Array;
  /** A tool's answer is pseudonymized, so nothing comes back restored. */
  isTool?: true;
}

export const SLOT = "\u2042";
const turns = <Turn>(texts: string[], turn: (text: string, fromModel: boolean) => Turn): Turn[] =>
  texts.map((text, index) => turn(text, index % 2 === 1));
const message = (content: string, fromModel: boolean): object => ({ role: fromModel ? "assistant" : "user", content });

const responses = (store: boolean): Form => ({
  path: () => "/openai/v1/responses",
  body: (texts, stream) => JSON.stringify({ model: "mock", stream, store, input: turns(texts, message) }),
  whole: (said) => responseOf(outputOf(said), { store }),
  events: (said, cutting) => responseEvents(responseOf(outputOf(said), { store }), cutting),
});

const claude = (path: Form["path"], settings: (stream: boolean) => object): Form => ({
  path,
  body: (texts, stream) => JSON.stringify({ ...settings(stream), max_tokens: 1024, messages: turns(texts, message) }),
  whole: (said) => messageOf(blocksOf(said)),
  events: (said, cutting) => messageEvents(blocksOf(said), cutting),
});

const converse = (upstream: string): Form => ({
  path: (stream) => `/${upstream}/model/mock/converse${stream ? "-stream" : ""}`,
  body: (texts) =>
    JSON.stringify({
      messages: turns(texts, (text, fromModel) => ({ role: fromModel ? "assistant" : "user", content: [{ text }] })),
    }),
  whole: (said) => conversed(contentOf(said)),
  events: (said, cutting) => converseEvents(contentOf(said), cutting).map((event) => JSON.stringify(event)),
  frame(event) {
    const [type, payload] = JSON.parse(event);
    return frame(type, { ...payload, p: PADDING });
  },
});

/** A reply with a call's placeholder in it. Only the last frames are made anew, so that the mock's own work is not timed. */
export function replyOf(form: Form, said: Said, cutting?: Cutting): (placeholder: string) => string | Buffer {
  const events = cutting ? (form.events?.(said, cutting) ?? []) : [JSON.stringify(form.whole(said))];
  const { frame } = form;
  if (!frame || !cutting) {
    const text = events.join("");
    return (placeholder) => text.replaceAll(SLOT, placeholder);
  }
  const at = events.findIndex((event) => event.includes(SLOT));
  const [before, after] = [events.slice(0, at), events.slice(at + 1)].map((some) => Buffer.concat(some.map(frame)));
  return (placeholder) => Buffer.concat([before, frame(events[at].replace(SLOT, placeholder)), after]);
}

export const FORMS: Record<string, Form> = {
  Chat: { path: () => `/openai${CHAT_PATH}`, body: chatBody, whole: completion, events: chunks },
  Responses: responses(false),
  "Responses, stored": responses(true),
  Anthropic: claude(
    () => "/anthropic/v1/messages",
    (stream) => ({ model: "mock", stream }),
  ),
  Gemini: {
    path: (stream) => `/gemini/v1beta/models/mock:${stream ? "streamGenerateContent?alt=sse" : "generateContent"}`,
    body: (texts) =>
      JSON.stringify({
        contents: turns(texts, (text, fromModel) => ({ role: fromModel ? "model" : "user", parts: [{ text }] })),
      }),
    whole: (said) => generated(partsOf(said), STOP),
    events: (said, cutting) => generatedChunks(said, cutting).map((chunk) => sse(chunk)),
  },
  Interactions: {
    path: () => "/gemini/v1beta/interactions",
    body(texts, stream) {
      const step = (text: string, fromModel: boolean): object => ({
        type: fromModel ? "model_output" : "user_input",
        content: [{ type: "text", text }],
      });
      return JSON.stringify({ model: "mock", stream, store: false, input: turns(texts, step) });
    },
    whole: (said) => interactionOf(stepsOf(said)),
    events: (said, cutting) => interactionEvents(stepsOf(said), cutting),
  },
  "Claude on Vertex": claude(
    (stream) =>
      `/gemini/v1/projects/p/locations/l/publishers/anthropic/models/mock:${stream ? "streamR" : "r"}awPredict`,
    (stream) => ({ anthropic_version: "vertex-2023-10-16", stream }),
  ),
  "Claude on Bedrock": {
    ...claude(
      (stream) => `/bedrock/model/mock/invoke${stream ? "-with-response-stream" : ""}`,
      () => ({ anthropic_version: "bedrock-2023-05-31" }),
    ),
    frame: (event) => chunksOf([event])[0],
  },
  Converse: converse("bedrock"),
  "Converse, signed": converse("signed"),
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
