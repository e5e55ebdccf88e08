import OpenAI from "openai";
import type { Weir } from "../../client/index.ts";

const MAX_TURNS = 10;

/** Each tool's place behind Weir, and its arguments. The agent holds no credential for any of them. */
const TOOLS: Record<string, { upstream: string; path: string; fields: string[] }> = {
  lookup_user: { upstream: "users", path: "/lookup", fields: ["user_id"] },
  lookup_order: { upstream: "orders", path: "/lookup", fields: ["order_id"] },
  web_search: { upstream: "search", path: "/search", fields: ["query"] },
  send_email: { upstream: "mail", path: "/send", fields: ["to", "text"] },
};

const tools = Object.entries(TOOLS).map(([name, { fields }]): OpenAI.ChatCompletionTool => {
  const properties = Object.fromEntries(fields.map((field) => [field, { type: "string" }]));
  return { type: "function", function: { name, parameters: { type: "object", properties } } };
});

/** A refusal goes to the model like any result: it says what to do instead. */
async function callTool(weir: Weir, name: string, body: string): Promise<string> {
  const { upstream, path } = TOOLS[name];
  const headers = { "content-type": "application/json" };
  return (await weir.fetch(weir.urlOf(upstream) + path, { method: "POST", headers, body })).text();
}

/** An ordinary tool loop. Weir shows in three places: the model's address, the tools' addresses and the log. */
export async function answer(weir: Weir, question: string, writeLog: (line: string) => void): Promise<string> {
  const log = async (line: string): Promise<void> => writeLog(await weir.filter(line, "log"));
  const model = new OpenAI({ baseURL: `${weir.urlOf("openai")}/v1`, apiKey: "unused", fetch: weir.fetch });
  const messages: OpenAI.ChatCompletionMessageParam[] = [{ role: "user", content: question }];
  await log(`asked: ${question}`);

  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const [{ message }] = (await model.chat.completions.create({ model: "scripted", messages, tools })).choices;
    messages.push(message);
    if (!message.tool_calls) {
      await log(`answered: ${message.content}`);
      return message.content ?? "";
    }
    for (const call of message.tool_calls) {
      if (call.type !== "function") continue;
      const content = await callTool(weir, call.function.name, call.function.arguments);
      await log(`${call.function.name}: ${content}`);
      messages.push({ role: "tool", tool_call_id: call.id, content });
    }
  }
  throw new Error(`The model did not answer in ${MAX_TURNS} turns.`);
}
