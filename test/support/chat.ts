import { chat } from "../shared/protocols/drivers/chat.ts";
import { placeholdersIn, randomText } from "./fakes.ts";
import type { Headers, TestTenant } from "./gateway.ts";
import type { Handler } from "./upstream.ts";

export const CHAT = "/openai/v1/chat/completions";

export const conversation = (...texts: string[]) => ({
  model: "mock",
  messages: texts.map((content) => ({ role: "user", content })),
});

/** Sends user messages as one chat call, and reads the answer. */
export async function say(tenant: TestTenant, texts: string | string[], headers?: Headers) {
  const response = await tenant.post(CHAT, conversation(...[texts].flat()), headers);
  const json: any = await response.json();
  const header = (name: string) => response.headers.get(`x-weir-${name}`);
  return {
    response,
    status: response.status,
    json,
    text: json.choices?.[0].message.content,
    code: json.error?.code,
    header,
  };
}

export const newSession = (more?: Headers): Headers => ({ "x-weir-session": randomText(12), ...more });

export const saying = (text: string): Handler => chat.mock(() => ({ text }));

/** A model that answers with the placeholders that it was sent. */
export const repeating: Handler = chat.mock(({ body }) => ({ text: placeholdersIn(body).join(" ") }));

/** Distinct addresses, each of weight 5. */
export const email = (index: number): string => `guest${index}@larkfield.example`;
