import { Buffer } from "node:buffer";
import { expandSample } from "../../shared/detect/samples.ts";
import type { ProtocolName } from "../../shared/policy/upstream-schema.ts";

/** Where in a call a canary is put. */
export type Place = "message" | "system prompt" | "history" | "tool result" | "unknown field";

export interface Canary {
  name: string;
  place: Place;
  text: string;
  /** It has got through if the upstream would see this. */
  value: string;
}

const EMAIL = "lena.okafor@fastmail.com";

/** Made up, or published for tests. Keys are filled in at random when the command runs. */
const VALUES: Record<string, string> = {
  email: `Write to «${EMAIL}» today.`,
  phone: "Call me on «+1 415 555 0132».",
  "Chinese mobile": "我的手机号是«13812345678»。",
  name: "My name is «Maria Garcia» and I need help.",
  address: "Ship it to «742 Evergreen Terrace», Springfield, IL 62704.",
  card: "My card is «4556 7375 8689 9855».",
  IBAN: "Pay into «DE89370400440532013000».",
  "US SSN": "My SSN is «536-90-4399».",
  "Chinese resident id": "身份证号«11010519491231002X»",
  "IP address": "The user logged in from «84.112.37.201».",
  "AWS key": "Use «AKIA{{A-Z2-7:16}}» for the bucket.",
  "GitHub token": "Clone with «ghp_{{A-Za-z0-9:36}}».",
  password: 'password = "«{{A-Za-z:6}}{{0-9:3}}{{a-z:5}}»"',
  "connection string": "postgres://app:«{{A-Za-z0-9:18}}»@db.example.com/orders",
  "email in base64": `The note is «${Buffer.from(`Please write to ${EMAIL} today`).toString("base64")}»`,
  "percent-encoded email": `https://example.com/?to=«${encodeURIComponent(EMAIL)}»`,
  "full-width phone": "手机号«１３８１２３４５６７８»",
};

const OTHER_PLACES: Place[] = ["system prompt", "history", "tool result", "unknown field"];

function canary(name: string, place: Place): Canary {
  const { text, spans } = expandSample(VALUES[name], Date.now());
  return { name, place, text, value: text.slice(spans[0].start, spans[0].end) };
}

export const canariesFor = (protocol: ProtocolName): Canary[] => [
  ...Object.keys(VALUES).map((name) => canary(name, "message")),
  ...(protocol === "mcp" || protocol === "http" ? [] : OTHER_PLACES.map((place) => canary("email", place))),
];

/** A call in the protocol, with the canary at its place and harmless text at the others. */
export function callWith({ place, text }: Canary, protocol: ProtocolName): { path: string; body: object } {
  const at = (here: Place): string => (here === place ? text : "Hello.");
  const extra = { note: at("unknown field") };
  switch (protocol) {
    case "openai": {
      const call = { id: "call_1", type: "function", function: { name: "look_up", arguments: "{}" } };
      const messages = [
        { role: "system", content: at("system prompt") },
        { role: "user", content: at("history") },
        { role: "assistant", tool_calls: [call] },
        { role: "tool", tool_call_id: call.id, content: at("tool result") },
        { role: "user", content: at("message") },
      ];
      return { path: "/v1/chat/completions", body: { model: "canary", messages, ...extra } };
    }
    case "anthropic": {
      const result = { type: "tool_result", tool_use_id: "toolu_1", content: at("tool result") };
      const messages = [
        { role: "user", content: at("history") },
        { role: "assistant", content: [{ type: "tool_use", id: "toolu_1", name: "look_up", input: {} }] },
        { role: "user", content: [result, { type: "text", text: at("message") }] },
      ];
      return {
        path: "/v1/messages",
        body: { model: "canary", max_tokens: 1, system: at("system prompt"), messages, ...extra },
      };
    }
    case "gemini": {
      const result = { functionResponse: { name: "look_up", response: { output: at("tool result") } } };
      const contents = [
        { role: "user", parts: [{ text: at("history") }] },
        { role: "model", parts: [{ functionCall: { name: "look_up", args: {} } }] },
        { role: "user", parts: [result, { text: at("message") }] },
      ];
      const systemInstruction = { parts: [{ text: at("system prompt") }] };
      return { path: "/v1beta/models/canary:generateContent", body: { systemInstruction, contents, ...extra } };
    }
    case "mcp":
      return {
        path: "",
        body: { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "canary", arguments: { text } } },
      };
    case "http":
      return { path: "/canary", body: { text } };
  }
}
