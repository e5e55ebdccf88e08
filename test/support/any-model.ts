import { randomBytes } from "node:crypto";
import type { ServerResponse } from "node:http";
import { blocksOf, messageEvents, messageOf } from "../shared/protocols/drivers/anthropic.ts";
import { chunks, completion } from "../shared/protocols/drivers/chat.ts";
import type { Said } from "../shared/protocols/drivers/driver.ts";
import { generated, generatedChunks, partsOf, STOP } from "../shared/protocols/drivers/gemini.ts";
import { outputOf, responseEvents, responseOf } from "../shared/protocols/drivers/responses.ts";
import { type Received, sse, writeEvents } from "./upstream.ts";

/** Short enough to cut every placeholder in two. */
const CUTTING = { cut: 11 };

/** A request in no protocol's form. */
export interface Seen {
  tools: unknown[];
  /** The prompt in the order in which a model reads it. */
  parts: unknown[];
  /** What the system prompt and the user's messages say. */
  prompts: string[];
  results: string[];
}

export interface Answer extends Said {
  /** Reports a context window that is nearly full. */
  tokens?: number;
  /** A Responses item that has no other form. */
  item?: object;
}

const sealed = new Map<string, string>();

/** What a provider encrypts, so that only its own models can read it. */
export function seal(text: string): string {
  const token = `gAAAAAB${randomBytes(text.length + 60).toString("base64url")}`;
  sealed.set(token, text);
  return token;
}

function textOf(content: any): string {
  if (Array.isArray(content)) return content.map(textOf).join("");
  return typeof content === "string" ? content : (content?.text ?? sealed.get(content?.encrypted_content) ?? "");
}

function seeAnthropic({ tools = [], system = [], messages }: any): Seen {
  const blocks = messages.flatMap(({ role, content }: any) =>
    (typeof content === "string" ? [{ type: "text", text: content }] : content).map((block: any) => ({
      role,
      ...block,
    })),
  );
  // The provider takes the first block out again.
  const instructions = [system].flat().filter((block) => !textOf(block).startsWith("x-anthropic-billing-header"));
  return {
    tools,
    parts: [...instructions, ...blocks].map(({ cache_control: _, ...block }) => block),
    prompts: [...instructions, ...blocks.filter(({ role }: any) => role !== "assistant")].map(textOf),
    results: blocks.filter(({ type }: any) => type === "tool_result").map(({ content }: any) => textOf(content)),
  };
}

function seeOpenAi({ tools = [], instructions, messages, input = messages }: any): Seen {
  const items = typeof input === "string" ? [{ role: "user", content: input }] : input;
  const isResult = ({ role, type }: any) => role === "tool" || type?.endsWith("_output");
  const isPrompt = (item: any) => item.role !== "assistant" && !isResult(item);
  return {
    tools: [...tools, ...items.flatMap((item: any) => item.tools ?? [])],
    parts: [instructions, ...items],
    prompts: [instructions ?? "", ...items.filter(isPrompt).map(({ content }: any) => textOf(content))],
    results: items.filter(isResult).map(({ content, output }: any) => textOf(output ?? content)),
  };
}

function seeGemini({ tools = [], systemInstruction, contents }: any): Seen {
  const parts = contents.flatMap(({ role, parts }: any) => parts.map((part: any) => ({ role, ...part })));
  const responses = parts.flatMap(({ functionResponse }: any) => functionResponse?.response ?? []);
  return {
    tools: tools.flatMap(({ functionDeclarations = [] }: any) => functionDeclarations),
    parts: [systemInstruction, ...parts],
    prompts: [textOf(systemInstruction?.parts), ...parts.filter(({ role }: any) => role !== "model").map(textOf)],
    results: responses.map((response: any) => response.output ?? JSON.stringify(response)),
  };
}

/** Gives nothing for a request that asks no model anything. */
export function see({ url, method, body }: Received): Seen | undefined {
  if (method !== "POST") return undefined;
  const json = JSON.parse(body);
  if (/generateContent/i.test(url)) return seeGemini(json.request ?? json);
  if (/\/messages(?:\?|$)/.test(url)) return seeAnthropic(json);
  return /\/(?:responses|completions)$/.test(url) ? seeOpenAi(json) : undefined;
}

function replyOf({ url }: Received, answer: Answer): [whole: object, events: string[]] {
  if (/generateContent/i.test(url)) {
    const wrap = (response: object) => (url.includes("v1internal") ? { response, traceId: "a1b2c3" } : response);
    return [wrap(generated(partsOf(answer), STOP)), generatedChunks(answer, CUTTING).map((chunk) => sse(wrap(chunk)))];
  }
  if (url.includes("/messages")) return [messageOf(blocksOf(answer)), messageEvents(blocksOf(answer), CUTTING)];
  if (url.endsWith("/completions")) return [completion(answer), chunks(answer, CUTTING)];
  const response = responseOf([...outputOf(answer), ...(answer.item ? [answer.item] : [])]);
  return [response, responseEvents(response, CUTTING)];
}

/** Answers in the request's protocol. `turn` makes its ids unlike those of any other reply. */
export async function reply(received: Received, response: ServerResponse, answer: Answer, turn: number): Promise<void> {
  const { tokens = 100 } = answer;
  const finish = (text: string) =>
    text
      .replace(/"(toolu|call|fc|ctc|msg|rs|resp)_(?=[\d_]+")/g, `"$1_${turn}_`)
      .replace(/"(input_tokens|total_tokens|promptTokenCount|totalTokenCount)":\d+/g, `"$1":${tokens}`)
      .replace(`"usage":{"total_tokens"`, `"usage":{"prompt_tokens":${tokens},"completion_tokens":0,"total_tokens"`);
  const [whole, events] = replyOf(received, answer);
  if (received.json.stream || received.url.includes(":stream")) return writeEvents(response, events.map(finish));
  response.setHeader("content-type", "application/json").end(finish(JSON.stringify(whole)));
}
