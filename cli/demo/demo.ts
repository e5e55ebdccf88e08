import type { IssuedKey, KeyList } from "../../shared/api/keys.ts";
import type { StoredPolicy } from "../../shared/api/policies.ts";
import type { TenantView } from "../../shared/api/tenants.ts";
import { isLoopback } from "../../shared/base/loopback.ts";
import { type Admin, route } from "../admin/admin.ts";
import { connect, type Target } from "../admin/connect.ts";
import { Failure } from "../failure.ts";
import { send } from "../http.ts";
import { parseObject } from "../input.ts";
import { startEcho } from "../local/echo.ts";
import { counted, progress, report } from "../output.ts";
import { AGENTS, type Conversation, conversation, DEMO_DESCRIPTION, examplePolicy } from "./examples.ts";

/** Gives each example agent's key. It never replaces a policy that someone wrote. */
async function prepare(tenant: Admin): Promise<Record<string, string>> {
  const { id, policyVersion } = await tenant.call<TenantView>("PUT", "", {});
  if (
    policyVersion > 0 &&
    (await tenant.call<StoredPolicy>("GET", "/policy")).policy.description !== DEMO_DESCRIPTION
  ) {
    throw new Failure("usage", `The tenant ${id} has a policy of its own. Name a new tenant with --tenant.`);
  }
  await tenant.call("POST", "/policy", { policy: examplePolicy(await startEcho()) });
  const { keys } = await tenant.call<KeyList>("GET", "/keys");
  const secrets: Record<string, string> = {};
  for (const name of AGENTS) {
    const old = keys.find((key) => key.name === name);
    const issued = old
      ? tenant.call("POST", route`/keys/${old.id}/rotate`, {})
      : tenant.call("POST", "/keys", { name });
    secrets[name] = ((await issued) as IssuedKey).secret;
  }
  return secrets;
}

/** Gives the status of each call. */
async function play(origin: string, key: string, session: string, { subject, steps }: Conversation): Promise<number[]> {
  const headers = {
    "x-weir-key": key,
    "x-weir-session": session,
    "x-weir-subject": subject,
    "content-type": "application/json",
  };
  const messages: object[] = [];
  const statuses: number[] = [];
  for (const [upstream, content] of steps) {
    const isChat = typeof content === "string";
    if (isChat) messages.push({ role: "user", content });
    const url = `${origin}/${upstream}/${isChat ? "v1/chat/completions" : "requests"}`;
    const response = await send(url, {
      method: "POST",
      headers,
      body: JSON.stringify(isChat ? { model: "echo", messages } : content),
    });
    const answer = parseObject(await response.text());
    if (!response.ok && response.status !== 403) {
      throw new Failure(
        "failed",
        `An example call to ${upstream} failed with ${response.status}: ${JSON.stringify(answer?.error)}`,
      );
    }
    if (isChat) messages.push({ role: "assistant", content: "Thank you, I will look into it." });
    statuses.push(response.status);
  }
  return statuses;
}

export async function demo({
  sessions,
  tenant,
  ...target
}: Target & { sessions: number; tenant: string }): Promise<void> {
  const admin = connect(target);
  const { origin } = admin;
  if (!isLoopback(origin))
    throw new Failure("usage", "Examples go only into a gateway on this machine. Start one with weir serve.");
  const keys = await prepare(admin.tenant(tenant));
  const run = Date.now().toString(36);
  const statuses: number[] = [];
  for (let number = 0; number < sessions; number++) {
    progress(`Conversation ${number + 1} of ${sessions}`);
    const example = conversation(number);
    statuses.push(...(await play(origin, keys[example.agent], `example-${run}-${number}`, example)));
  }
  const refused = statuses.filter((status) => status === 403).length;
  report({ tenant, sessions, calls: statuses.length, refused }, [
    `Played ${counted(statuses.length, "call")} in ${counted(sessions, "session")} for the tenant ${tenant}; its policy refused ${refused}.`,
    `See them at ${origin}/_weir/console, or with: weir audit --tenant ${tenant}`,
  ]);
}
