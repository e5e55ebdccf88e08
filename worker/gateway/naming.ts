import { LRUCache } from "lru-cache";
import { refOf } from "../../shared/base/crypto.ts";
import { MAX_NAME_LENGTH } from "../../shared/base/limits.ts";
import { Refusal } from "../../shared/base/refusal.ts";
import { entryOf } from "../../shared/base/tables.ts";
import type { Tenant } from "../tenants/caller.ts";
import type { Exchange } from "./exchange.ts";

/** Weir's own, then Claude Code's, then Codex's in its new and old spelling. */
const SESSION_HEADERS = ["x-weir-session", "x-claude-code-session-id", "session-id", "session_id"];

const refs = new LRUCache<string, string>({ max: 2000 });

/** A session's or subject's ref. A conversation asks for the same one with every turn. */
export function refFor({ keys }: Tenant, kind: "session" | "subject", id: string): string {
  if (id.length > MAX_NAME_LENGTH) {
    throw new Refusal("invalid_request", `A ${kind}'s id may have at most ${MAX_NAME_LENGTH} characters.`);
  }
  const key = `${keys.hashing}${kind}${id}`;
  const ref = refs.get(key) ?? refOf(keys, kind, id);
  refs.set(key, ref);
  return ref;
}

/** Takes in what the request's headers say: its session and subject, and any wish for stricter terms. */
export function readNames(exchange: Exchange): void {
  const { tenant, key, record } = exchange;
  const { headers } = exchange.request;
  const { profiles, sessions, budget } = tenant.policy.settings;
  for (const name of SESSION_HEADERS) {
    const id = headers.get(name);
    if (id) record.session ??= refFor(tenant, "session", id);
    if (id) break;
  }
  const subject = headers.get("x-weir-subject");
  if (subject) record.subject = refFor(tenant, "subject", subject);
  if (!subject && (sessions.requireSubject || budget.subject)) {
    exchange.refuse(
      new Refusal("blocked", "The policy requires every call to name its end user. Send x-weir-subject."),
    );
  }

  if (key.profile !== undefined && !entryOf(profiles, key.profile)) {
    throw new Refusal("misconfigured", `This key has the profile "${key.profile}", which the policy does not define.`);
  }
  const stricterProfile = headers.get("x-weir-profile") ?? undefined;
  if (stricterProfile !== undefined && !entryOf(profiles, stricterProfile)) {
    throw new Refusal("invalid_request", "x-weir-profile names a profile that the policy does not define.");
  }
  exchange.standing = { profile: key.profile, stricterProfile, budget: numberHeader(headers, "x-weir-budget") };

  const dryRun = headers.get("x-weir-dry-run")?.toLowerCase() ?? "false";
  // A misspelt wish for a dry run must not become a real call.
  if (!/^(true|false|1|0)$/.test(dryRun)) throw new Refusal("invalid_request", "x-weir-dry-run must be true or false.");
  exchange.dryRun = dryRun === "true" || dryRun === "1";
}

export function numberHeader(headers: Headers, name: string): number | undefined {
  const value = headers.get(name);
  if (value === null) return undefined;
  if (!/^\d{1,9}(\.\d{1,3})?$/.test(value))
    throw new Refusal("invalid_request", `${name} must be a number, like 12 or 2.5.`);
  return Number(value);
}
