/** The least of each protocol that a conversation needs. `request` puts the turns last, so history is a prefix. */
export interface Protocol {
  path: string;
  request(turns: object[], system?: string): object;
  user(text: string): object;
  assistant(text: string): object;
  /** A call to the local tool `lookup`, and its result. */
  lookup(input: object, result: object): object[];
  reply(text: string, id?: string): object;
  textOf(reply: any): string;
}

const user = (content: string) => ({ role: "user", content });
const assistant = (content: string) => ({ role: "assistant", content });

export const chat: Protocol = {
  path: "/openai/v1/chat/completions",
  request: (turns, system) => ({
    model: "mock",
    messages: system ? [{ role: "system", content: system }, ...turns] : turns,
  }),
  user,
  assistant,
  lookup: (input, result) => [
    {
      role: "assistant",
      tool_calls: [{ id: "call_1", type: "function", function: { name: "lookup", arguments: JSON.stringify(input) } }],
    },
    { role: "tool", tool_call_id: "call_1", content: JSON.stringify(result) },
  ],
  reply: (text) => ({
    object: "chat.completion",
    choices: [{ index: 0, message: assistant(text), finish_reason: "stop" }],
  }),
  textOf: (reply) => reply.choices[0].message.content,
};

export const responses: Protocol = {
  path: "/openai/v1/responses",
  request: (input, instructions) => ({ model: "mock", instructions, input }),
  user,
  assistant,
  lookup: (input, result) => [
    { type: "function_call", call_id: "call_1", name: "lookup", arguments: JSON.stringify(input) },
    { type: "function_call_output", call_id: "call_1", output: JSON.stringify(result) },
  ],
  reply: (text, id = "resp_other") => ({
    id,
    object: "response",
    status: "completed",
    output: [{ id: "msg_1", type: "message", role: "assistant", content: [{ type: "output_text", text }] }],
  }),
  textOf: (reply) => reply.output[0].content[0].text,
};

export const anthropic: Protocol = {
  path: "/anthropic/v1/messages",
  request: (messages, system) => ({ model: "mock", max_tokens: 1024, system, messages }),
  user,
  assistant,
  lookup: (input, result) => [
    { role: "assistant", content: [{ type: "tool_use", id: "toolu_1", name: "lookup", input }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "toolu_1", content: JSON.stringify(result) }] },
  ],
  reply: (text) => ({ type: "message", role: "assistant", content: [{ type: "text", text }], stop_reason: "end_turn" }),
  textOf: (reply) => reply.content[0].text,
};

export const gemini: Protocol = {
  path: "/gemini/v1beta/models/mock:generateContent",
  request: (contents, text) => ({ systemInstruction: text && { parts: [{ text }] }, contents }),
  user: (text) => ({ role: "user", parts: [{ text }] }),
  assistant: (text) => ({ role: "model", parts: [{ text }] }),
  lookup: (args, response) => [
    { role: "model", parts: [{ functionCall: { name: "lookup", args } }] },
    { role: "user", parts: [{ functionResponse: { name: "lookup", response } }] },
  ],
  reply: (text) => ({ candidates: [{ index: 0, content: gemini.assistant(text), finishReason: "STOP" }] }),
  textOf: (reply) => reply.candidates[0].content.parts[0].text,
};

export const PROTOCOLS = { chat, responses, anthropic, gemini };

export const rpc = (method: string, params: object) => ({ jsonrpc: "2.0", id: 1, method, params });
export const rpcResult = (result: object) => ({ jsonrpc: "2.0", id: 1, result });
