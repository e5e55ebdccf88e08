import type { Trial, TrialResult } from "../../../shared/api/playground.ts";
import { reasonsOf } from "../../../shared/api/reasons.ts";
import type { TenantKeys } from "../../../shared/base/crypto.ts";
import { parseJson } from "../../../shared/base/json/parse.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { NOTE } from "../../../shared/decide/note.ts";
import { findMarkers } from "../../../shared/decide/placeholders/markers.ts";
import { resultOf } from "../../../shared/features/audit/result.ts";
import { toPoints } from "../../../shared/policy/price.ts";
import type { ModelProtocol } from "../../../shared/protocols/protocol.ts";
import { MODEL_PROTOCOLS } from "../../../shared/protocols/protocols.ts";
import { replyRulesOf } from "../../../shared/reply/rules.ts";
import type { Tenant } from "../../objects/tenant/caller.ts";
import { admit, openCall } from "../../pipeline/admit.ts";
import type { Arrival } from "../../pipeline/context.ts";
import { disclose } from "../../pipeline/disclose.ts";
import { finish } from "../../pipeline/finish.ts";
import type { Delivery, Message } from "../../pipeline/serve.ts";
import type { UpstreamCall } from "../../pipeline/upstream.ts";
import { upstreamEndpoint } from "../upstreams.ts";
import { messageOf } from "./trial-file.ts";

/** Not the tenant's own, so a trial cannot be used to work out what a real placeholder or hash stands for. */
const TRIAL_KEYS: TenantKeys = { hashing: "playground", sealing: "" };
/** Shows where a protocol puts a text. */
const MARK = "weir-trial-text";
const ANY_CALL = { model: "any", system: "", maxTokens: 1 };
const MAX_REPEATED_PLACEHOLDERS = 8;

/** The string that stands in `value` where the mark stands in `marked`. */
function textAtMark(marked: unknown, value: unknown): string | undefined {
  if (marked === MARK) return typeof value === "string" ? value : undefined;
  if (typeof marked !== "object" || !marked || typeof value !== "object" || !value) return undefined;
  return Object.entries(marked)
    .map(([key, inner]) => textAtMark(inner, Reflect.get(value, key)))
    .find((text) => text !== undefined);
}

/** A dry run that names a session and a subject only if the policy insists. Neither has any past. */
function headersOf({ policy }: Tenant, { profile }: Trial): Headers {
  const { sessions, budget } = policy.settings;
  if (profile !== undefined && !Object.hasOwn(policy.settings.profiles, profile)) {
    throw new Refusal("invalid_request", "The policy has no such profile.");
  }
  const headers = new Headers({ "content-type": "application/json", "x-weir-dry-run": "true" });
  if (sessions.require) headers.set("x-weir-session", "trial");
  if (sessions.requireSubject || budget.subject) headers.set("x-weir-subject", "trial");
  return headers;
}

function defaultAnswer({ policy }: Tenant, sent: string): string {
  const { markers } = findMarkers(sent, replyRulesOf(policy).labels);
  const placeholders = new Set(markers.filter(({ kind }) => kind === "placeholder").map(({ canonical }) => canonical));
  return placeholders.size > 0
    ? `I have noted ${[...placeholders].slice(0, MAX_REPEATED_PLACEHOLDERS).join(", ")}.`
    : "Noted.";
}

/** Has the gateway relay a reply that says `text`. Nothing, where the route's replies are not one piece of text. */
async function relayed(
  { route, outgoing, relay }: Delivery,
  protocol: ModelProtocol,
  text: string,
): Promise<string | undefined> {
  const [path, query] = route.target.split("?");
  const operation = protocol.operationFor("POST", path, new URLSearchParams(query));
  const { canned, alwaysStreams } = operation.open?.(parseJson(`${outgoing.body}`)).operation ?? operation;
  const [marked, reply] = [MARK, text].map((said) => canned?.(said, parseJson("{}")));
  if (alwaysStreams || typeof marked !== "string" || typeof reply !== "string") return undefined;
  const upstream: Pick<UpstreamCall, "response" | "withBody" | "cancel"> = {
    response: Promise.resolve(new Response(null, { headers: { "content-type": "application/json" } })),
    withBody: async (work) => work(new TextEncoder().encode(reply)),
    cancel: () => undefined,
  };
  return textAtMark(JSON.parse(marked), await (await relay(upstream as UpstreamCall)).json()) ?? "";
}

/** Takes a call to a model through the gateway's own steps. A made-up answer stands in for the upstream, and nothing is stored. */
export async function runTrial(
  { env, background }: Pick<Arrival, "env" | "background">,
  own: Tenant,
  name: string,
  trial: Trial,
): Promise<TrialResult> {
  const tenant = { ...own, keys: TRIAL_KEYS };
  const { protocol: protocolName, disable } = tenant.policy.settings.upstreams[name];
  const protocol = MODEL_PROTOCOLS[protocolName] as ModelProtocol;
  const file = trial.file && (await messageOf(tenant.id, trial.file));
  const [marked, simple] = [MARK, file?.message ?? trial.text ?? ""].map((message) =>
    protocol.simpleRequest({ ...ANY_CALL, message }),
  );
  const body = typeof trial.body === "string" ? trial.body : JSON.stringify(trial.body ?? simple.body);
  // A text is always sent as a chat message, whatever path came with it.
  const target = `/${name}${(trial.body !== undefined && trial.path) || simple.target}`;
  const request = new Request("https://trial.invalid", { method: "POST", headers: headersOf(tenant, trial) });
  const caller = { tenant, key: { id: "trial", profile: trial.profile } };
  const call = await admit(openCall({ request, env, background, hooks: [] }, caller, "trial"));
  const { record } = call.recorder;
  // A call's record is given only once, so the log never gets this one.
  call.recorder.finish("completed", 200, true);

  const result: Omit<TrialResult, "result" | "verdict" | "findings"> = {
    upstream: name,
    read: file?.read,
    cost: 0,
    remaining: 0,
    reasons: [],
  };
  try {
    const read = upstreamEndpoint({ caller, method: "POST", target, ownHeaders: [] }).accept(call);
    if (typeof read !== "function") throw new Refusal("invalid_request", "The playground cannot try files or batches.");
    const message: Message = await read(new TextEncoder().encode(body));
    const [disclosure] = message.disclosures;
    const additions = { ...disclosure.additions, explain: true } as const;
    const outcome = await disclose(message.call, { ...disclosure, additions });
    if (outcome.kind !== "dryRun") throw new Error("A trial is a dry run");
    const { cost, remaining, choices = [] } = outcome.decided.summary;
    const detector = tenant.policy.detectorWithout(disable);
    const segments = disclosure.documents[0].passages.flatMap((passage) => passage.scan(detector));
    const cleared = outcome.clear?.();
    const reasons = reasonsOf(choices, segments, record, cleared !== undefined);
    Object.assign(result, { cost: toPoints(cost), remaining: toPoints(remaining), reasons });
    if (cleared) {
      const [sent] = cleared.texts;
      const shown = trial.body === undefined ? textAtMark(marked.body, JSON.parse(sent)) : sent;
      result.sent = trial.body === undefined ? shown?.replace(`${NOTE}\n\n`, "") : shown;
      if (result.sent !== shown) result.note = NOTE;
      const answered = trial.reply ?? defaultAnswer(tenant, sent);
      result.answered = answered;
      result.returned = await relayed((await message.write([cleared])) as Delivery, protocol, answered);
      if (result.returned === undefined) result.answered = undefined;
    }
  } catch (error) {
    if (!(error instanceof Refusal) || error.status !== 403) throw error;
    call.recorder.refused(error);
  } finally {
    // Frees what the call has reserved.
    finish(call, "completed", 200);
  }
  const { verdict, message, observed, findings } = record;
  const outcome = result.sent === undefined ? "refused" : "completed";
  return { ...result, result: resultOf({ ...record, outcome }), verdict, message, observed, findings };
}
