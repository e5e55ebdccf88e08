import { Refusal } from "../../shared/base/refusal.ts";
import { entryOf } from "../../shared/base/tables.ts";
import type { CallerLimits } from "../../shared/policy/effective.ts";
import { type Caller, refFor } from "../objects/tenant/caller.ts";
import { checkRate } from "../objects/tenant/rate.ts";
import { type Arrival, type CallContext, ClientConnection, refuseByPolicy, withNames } from "./context.ts";
import { MODES } from "./mode.ts";
import { Recorder } from "./recorder.ts";

/** Weir's own, then Claude Code's, opencode's, and Codex's in its new and old spelling. */
export const SESSION_HEADERS = [
  "x-weir-session",
  "x-claude-code-session-id",
  // A subagent of opencode's reports back to its parent, so the two share their values.
  "x-parent-session-id",
  "x-opencode-session-id",
  "session-id",
  "session_id",
];

/** It cannot fail, so every call with a valid key has a record. */
export function openCall(arrival: Arrival, caller: Caller, requestId: string): CallContext {
  const { request, env, background, hooks } = arrival;
  const at = Date.now();
  const mode = MODES[caller.tenant.policy.settings.mode];
  const recorder = new Recorder(request, caller, { requestId, at, observed: mode.observed });
  return {
    request,
    env,
    background,
    hooks,
    tenant: caller.tenant,
    key: caller.key,
    requestId,
    at,
    // Present from the start, so that all copies have one shape.
    session: undefined,
    subject: undefined,
    limits: {},
    mode,
    dryRun: false,
    client: new ClientConnection(request),
    recorder,
  };
}

/** Takes in what the request's headers say, and holds the call to the key's rate. `session` comes before any header's. */
export async function admit(opened: CallContext, session?: string): Promise<CallContext> {
  const { request, tenant } = opened;
  const { headers } = request;
  const { sessions, budget } = tenant.policy.settings;
  if (/websocket/i.test(headers.get("upgrade") ?? "")) {
    throw new Refusal("invalid_request", "Weir cannot read WebSockets. Have the client use HTTP.");
  }
  const sessionId = SESSION_HEADERS.reduce((id, name) => id || (headers.get(name) ?? undefined), session);
  const subjectId = headers.get("x-weir-subject");
  const named = withNames(opened, {
    session: sessionId ? refFor(tenant, "session", sessionId) : undefined,
    subject: subjectId ? refFor(tenant, "subject", subjectId) : undefined,
  });
  if (!subjectId && (sessions.requireSubject || budget.subject)) {
    refuseByPolicy(
      named,
      new Refusal("blocked", "The policy requires every call to name its end user. Send x-weir-subject."),
    );
  }
  const call = { ...named, limits: limitsOf(named), dryRun: isDryRun(headers) };
  for (const hooks of call.hooks) hooks.admit?.(call);
  await checkRate(call.env, call);
  return call;
}

function limitsOf({ request: { headers }, tenant, key }: CallContext): CallerLimits {
  const { profiles } = tenant.policy.settings;
  if (key.profile !== undefined && !entryOf(profiles, key.profile)) {
    throw new Refusal("misconfigured", `This key has the profile "${key.profile}", which the policy does not define.`);
  }
  const stricterProfile = headers.get("x-weir-profile") ?? undefined;
  if (stricterProfile !== undefined && !entryOf(profiles, stricterProfile)) {
    throw new Refusal("invalid_request", "x-weir-profile names a profile that the policy does not define.");
  }
  return { profile: key.profile, stricterProfile, budget: numberHeader(headers, "x-weir-budget") };
}

function isDryRun(headers: Headers): boolean {
  const wish = headers.get("x-weir-dry-run")?.toLowerCase() ?? "false";
  // A misspelt wish for a dry run must not become a real call.
  if (!/^(true|false|1|0)$/.test(wish)) throw new Refusal("invalid_request", "x-weir-dry-run must be true or false.");
  return wish === "true" || wish === "1";
}

export function numberHeader(headers: Headers, name: string): number | undefined {
  const value = headers.get(name);
  if (value === null) return undefined;
  if (!/^\d{1,9}(\.\d{1,3})?$/.test(value))
    throw new Refusal("invalid_request", `${name} must be a number, like 12 or 2.5.`);
  return Number(value);
}
