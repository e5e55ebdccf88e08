import type { TenantKeys } from "../base/crypto.ts";
import { parseJson } from "../base/json/parse.ts";
import { Refusal } from "../base/refusal.ts";
import { entryOf } from "../base/tables.ts";
import { decide } from "../decide/decide.ts";
import { SessionState } from "../decide/state.ts";
import { verdictOf } from "../features/audit/summarize.ts";
import type { CompiledPolicy } from "../policy/compile.ts";
import { effectivePolicyFor } from "../policy/effective.ts";
import { toPoints } from "../policy/price.ts";
import type { Policy } from "../policy/schema.ts";
import type { Upstream } from "../policy/upstream-schema.ts";
import { modelDestination, modelReadingRules } from "../protocols/model-request.ts";
import { MODEL_PROTOCOLS } from "../protocols/protocols.ts";
import { readJson, textDocument } from "../read/document.ts";
import type { Segment } from "../read/types.ts";
import { ReplyContext } from "../reply/context.ts";
import { Mentions } from "../reply/mentions.ts";
import { Reply } from "../reply/reply.ts";
import { replyRulesOf } from "../reply/rules.ts";
import { TEXT } from "../reply/use.ts";
import { ReplyValues } from "../reply/values.ts";
import type { Trial, TrialResult } from "./playground.ts";

/** Not the tenant's own, so a trial cannot be used to work out what a real placeholder or hash stands for. */
const TRIAL_KEYS: TenantKeys = { hashing: "playground", sealing: "" };
const ANY_MODEL: Upstream = { protocol: "openai", url: "https://model.invalid", timeoutSeconds: 1 };
const ANY_CALL = { model: "any", system: "", message: "", maxTokens: 1 };
const MAX_REASONS = 500;
const MAX_REPEATED = 8;

function reasonsOf(segments: readonly Segment[]): TrialResult["reasons"] {
  const reasons = segments.flatMap(({ text, field, findings }) =>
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
  const [path, query] = (trial.path ?? protocol.simpleRequest(ANY_CALL).target).split("?");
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

  const effective = effectivePolicyFor(
    policy,
    { ...modelDestination(settings, name, operation), history: false },
    { profile: trial.profile },
  );
  const passages = document.passages.map((read) => ({
    id: "",
    origin: read.origin,
    rules: read.rules,
    takesNote: body !== undefined && read.takesNote,
    segments: read.scan(policy.detectorWithout(effective.disabled)),
  }));
  const call = { keyId: "trial", policy: effective, passages, scope: "trial", inSession: false };
  const { decision, pseudonymized } = decide(new SessionState().draft(), call, TRIAL_KEYS);
  if (decision.kind === "incomplete") throw new Error("A trial sends every passage");
  const { cost, remaining, findings, degraded } = decision.summary;
  const reasons = reasonsOf(passages.flatMap(({ segments }) => segments));
  const result = { cost: toPoints(cost), remaining: toPoints(remaining), findings, reasons };
  if (decision.kind === "refused")
    return { ...result, verdict: verdictOf(decision.refusal.code), message: decision.refusal.message };

  const placeholders = pseudonymized()
    .slice(0, MAX_REPEATED)
    .map(({ placeholder }) => placeholder);
  const answered = trial.reply ?? (placeholders.length > 0 ? `I have noted ${placeholders.join(", ")}.` : "Noted.");
  const reply = new Reply(
    new ReplyContext(replyRulesOf(policy, effective.disabled), {
      values: new ReplyValues(decision.replyValues),
      mentions: new Mentions(document.passages),
    }),
  );
  const returned = reply.filter(answered, TEXT);
  const all = [...findings, ...reply.context.tally.rows()];
  return {
    ...result,
    findings: all,
    verdict: degraded ? "degraded" : "allowed",
    sent: document.write(decision.rewrites),
    answered,
    returned,
  };
}
