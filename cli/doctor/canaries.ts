import { Buffer } from "node:buffer";
import { expandSample } from "../../shared/detect/samples.ts";
import type { ProtocolName } from "../../shared/policy/protocol-names.ts";
import { MODEL_PROTOCOLS } from "../../shared/protocols/protocols.ts";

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
  ...(MODEL_PROTOCOLS[protocol] ? OTHER_PLACES.map((place) => canary("email", place)) : []),
];

/** A call in the protocol, with the canary at its place and harmless text at the others. */
export function callWith({ place, text }: Canary, protocol: ProtocolName): { path: string; body: object } {
  const at = (here: Place): string => (here === place ? text : "Hello.");
  const model = MODEL_PROTOCOLS[protocol];
  if (model) {
    const earlier = { message: at("history"), toolResult: at("tool result") };
    const call = { model: "canary", system: at("system prompt"), earlier, message: at("message"), maxTokens: 1 };
    const { target, body } = model.simpleRequest(call);
    return { path: target, body: { ...body, note: at("unknown field") } };
  }
  const toolCall = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "canary", arguments: { text } } };
  return protocol === "mcp" ? { path: "", body: toolCall } : { path: "/canary", body: { text } };
}
