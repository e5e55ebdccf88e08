import type { Trial, TrialResult } from "../admin/playground.ts";
import { verdictOf } from "../audit/summarize.ts";
import { toPoints } from "../budget/price.ts";
import type { TenantKeys } from "../crypto/keyring.ts";
import type { Slot } from "../decide/call.ts";
import { decide } from "../decide/decide.ts";
import { SessionState } from "../decide/state.ts";
import { entryOf, termsFor } from "../decide/terms.ts";
import { parseJson } from "../json/parse.ts";
import type { CompiledPolicy } from "../policy/compile.ts";
import type { Policy } from "../policy/schema.ts";
import type { ProtocolName, Upstream } from "../policy/upstream-schema.ts";
import { modelDestination, modelReadingRules } from "../protocols/model-request.ts";
import { MODEL_PROTOCOLS } from "../protocols/protocols.ts";
import { readJson, textDocument } from "../read/document.ts";
import { Refusal } from "../refusal.ts";
import { ReplyContext } from "../reply/context.ts";
import { Reply } from "../reply/reply.ts";
import { replyRulesOf } from "../reply/rules.ts";
import { TEXT } from "../reply/use.ts";
import { ReplyValues } from "../reply/values.ts";

/** Not the tenant's own, so a trial cannot be used to work out what a real placeholder or hash stands for. */
const TRIAL_KEYS: TenantKeys = { hashing: "playground", sealing: "" };
const ANY_MODEL: Upstream = { protocol: "openai", url: "https://model.invalid", timeoutSeconds: 1 };
const CHAT_PATHS: Partial<Record<ProtocolName, string>> = {
  openai: "/v1/chat/completions",
  anthropic: "/v1/messages",
  gemini: "/v1beta/models/any:generateContent",
};
const MAX_REASONS = 500;
const MAX_REPEATED = 8;

function reasonsOf(slots: readonly Slot[]): TrialResult["reasons"] {
  const reasons = slots.flatMap(({ text, field, findings }) =>
    findings.map(({ start, end, generic: _, ...why }) => ({ text: text.slice(start, end), field, ...why })),
  );
  return reasons.slice(0, MAX_REASONS);
}

/** Takes one call to a model through the gateway's own steps, with no session, no upstream and nothing spent. */
export function runTrial(policy: CompiledPolicy, cacheScope: string, trial: Trial): TrialResult {
  const name = trial.upstream ?? "model";
  const upstream = trial.upstream === undefined ? ANY_MODEL : entryOf(policy.settings.upstreams, name);
  const protocol = upstream && MODEL_PROTOCOLS[upstream.protocol];
  if (!upstream || !protocol) {
    throw new Refusal(
      "invalid_request",
      "The policy has no such model upstream. To try a tool, call it with x-weir-dry-run: true.",
    );
  }
  if (trial.profile !== undefined && !entryOf(policy.settings.profiles, trial.profile)) {
    throw new Refusal("invalid_request", "The policy has no such profile.");
  }
  const settings: Policy = { ...policy.settings, upstreams: { [name]: upstream } };
  const [path, query] = (trial.path ?? CHAT_PATHS[upstream.protocol] ?? "/").split("?");
  const operation = protocol.operationFor("POST", path, new URLSearchParams(query));
  const context = {
    cacheScope: `${cacheScope} ${trial.upstream} ${operation.name}`,
    rulesFor: modelReadingRules(settings, name),
  };
  const body = typeof trial.body === "object" ? JSON.stringify(trial.body) : trial.body;
  const document =
    body === undefined
      ? textDocument(trial.text ?? "", "user", context.rulesFor())
      : readJson(parseJson(body), operation.request, context);

  const terms = termsFor(
    policy,
    { ...modelDestination(settings, name, operation), history: false },
    { profile: trial.profile },
  );
  const passages = document.passages.map((read) => ({
    id: "",
    origin: read.origin,
    rules: read.rules,
    slots: read.scan(policy.detector),
  }));
  const call = { keyId: "trial", terms, passages, scope: "trial", inSession: false };
  const { verdict, pseudonymized } = decide(new SessionState().draft(), call, TRIAL_KEYS);
  if (verdict.kind === "incomplete") throw new Error("A trial sends every passage");
  const { cost, remaining, findings, degraded } = verdict.summary;
  const reasons = reasonsOf(passages.flatMap(({ slots }) => slots));
  const result = { cost: toPoints(cost), remaining: toPoints(remaining), findings, reasons };
  if (verdict.kind === "refused")
    return { ...result, verdict: verdictOf(verdict.refusal.code), message: verdict.refusal.message };

  const placeholders = [...pseudonymized].slice(0, MAX_REPEATED).map(({ placeholder }) => placeholder);
  const answered = trial.reply ?? (placeholders.length > 0 ? `I have noted ${placeholders.join(", ")}.` : "Noted.");
  const reply = new Reply(new ReplyContext(replyRulesOf(policy), { values: new ReplyValues(verdict.replyValues) }));
  const returned = reply.filter(answered, TEXT);
  const all = [...findings, ...reply.context.tally.rows()];
  return {
    ...result,
    findings: all,
    verdict: degraded ? "degraded" : "allowed",
    sent: document.write(verdict.rewrites),
    answered,
    returned,
  };
}
