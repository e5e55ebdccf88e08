import { parseJson } from "../../../shared/base/json/parse.ts";
import type { Call } from "../../../shared/decide/call.ts";
import { type KeptValue, settle } from "../../../shared/decide/settle.ts";
import { SessionState } from "../../../shared/decide/state.ts";
import { type Destination, effectivePolicyFor } from "../../../shared/policy/effective.ts";
import { toPoints } from "../../../shared/policy/price.ts";
import { jsonDocument } from "../../../shared/read/document.ts";
import type { Origin } from "../../../shared/read/types.ts";
import { TEXT, type Use } from "../../../shared/reply/use.ts";
import { ReplyValues } from "../../../shared/reply/values.ts";
import { policyOf, replyOf } from "../support.ts";

export const KEYS = { hashing: "test", sealing: "" };
export const EDIT: Use = { kind: "arguments", tool: "edit" };
export const MODEL: Destination = { kind: "model", recipient: "m", sink: "external_llm", actions: [], policyPath: "" };
export const MEMORY: Destination = { kind: "store", recipient: "mem", sink: "memory", actions: [], policyPath: "" };
export const toolWith = (actions: object): Destination =>
  ({ kind: "tool", recipient: "t", sink: "external_llm", actions: [actions], policyPath: "" }) as Destination;

const policies = new Map<string, ReturnType<typeof policyOf>>();

/** A session without a Worker. Its changes pass through JSON, as they do through the journal. */
export function sessionOf(settings: object = {}, scope = "s", kept = new Map<string, KeptValue>()) {
  const source = { localTools: { edit: { restoreSecrets: true } }, ...settings };
  const policy = policies.get(JSON.stringify(source)) ?? policyOf(source);
  policies.set(JSON.stringify(source), policy);
  const state = new SessionState();
  const values = new ReplyValues();
  const store = {
    recall: async (placeholders: string[]) => placeholders.flatMap((each) => kept.get(each) ?? []),
    keep: async (added: KeptValue[]) => {
      for (const value of added) if (!kept.has(value.entry.placeholder)) kept.set(value.entry.placeholder, value);
    },
  };

  async function decide(value: unknown, origin: Origin = "user", to = MODEL, keyId = "k") {
    const document = jsonDocument(parseJson(JSON.stringify(value)), origin, {}, (node, reader) => reader.payload(node));
    const passages = document.passages.map((read) => ({
      id: "",
      origin,
      rules: "",
      segments: read.scan(policy.detector),
    }));
    const effective = effectivePolicyFor(policy, to, {});
    const call: Call = { keyId, policy: effective, passages, scope, subject: "u", inSession: true };
    const { decision, changes } = await settle(state, call, KEYS, () => store);
    if (decision.kind !== "passed") throw new Error(JSON.stringify(decision));
    for (const change of JSON.parse(JSON.stringify(changes))) state.apply(change);
    if (keyId === "k") values.update(JSON.parse(JSON.stringify(decision.replyValues)));
    const { summary, replyValues } = decision;
    return { sent: JSON.parse(document.write(decision.rewrites)), cost: toPoints(summary.cost), summary, replyValues };
  }

  return {
    state,
    policy,
    values,
    decide,
    send: async (value: unknown, origin?: Origin, to?: Destination) => (await decide(value, origin, to)).sent,
    restore: (text: string, use = TEXT) => replyOf(policy, { values }).filter(text, use),
  };
}

/** Numbers the ids of a text's placeholders in order of appearance, so that a test can state the links between them. */
export function sketch(value: unknown): string {
  const ids: string[] = [];
  return (typeof value === "string" ? value : JSON.stringify(value)).replace(
    /\[([A-Z_]+)_([a-z]\d[a-z\d]{6})(_\d[a-z])?\]/g,
    (_, label, id, mark) => `${label}${ids.includes(id) ? ids.indexOf(id) + 1 : ids.push(id)}${mark ? "*" : ""}`,
  );
}
