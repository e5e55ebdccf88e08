// Opens the state that release 0.1.0 wrote. What it stored is held to the byte; anything new, only to its behaviour.
// The tests share one gateway and run in order: the first ones read what the later ones change.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { startRuntime } from "../support/runtime.ts";
import { objectsWithData } from "../support/stored-files.ts";
import { loadRecording, SECRETS, unpackState } from "./fixture.ts";
import { caller, Gateway, type Headers } from "./gateway.ts";
import { anthropic, chat, PROTOCOLS, type Protocol, responses, rpc, rpcResult } from "./protocols.ts";

const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
const POLL = { timeout: 20_000 };
const old = loadRecording();
const generatedKey = `weir_shop_${Buffer.from(old.generatedKeyBytes.split(" ")).toString("hex")}`;
const gateway = new Gateway();
let folder: string;

/** Sets the Worker's clock to this many milliseconds after the release was stopped. */
function clockAt(laterMs: number): Headers {
  const aheadMs = `${old.stoppedAt + laterMs - Date.now()}`;
  return { CLOCK_AHEAD_MS: aheadMs, ALARMS_AHEAD_MS: aheadMs };
}

beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), "weir-upgrade-"));
  unpackState(join(folder, "state"));
  await gateway.start(startRuntime, CHECKOUT, folder, clockAt(0));
});
afterAll(async () => {
  await gateway.runtime?.dispose();
  rmSync(folder, { recursive: true });
});

const say = (headers: Headers, text: string, answer = "Noted.") =>
  gateway.call(chat.path, headers, chat.request([chat.user(text)]), () => chat.reply(answer));
const shop = (session?: string, subject?: string) => caller(SECRETS.chosenKey, session, subject);
const refOf = async (tenant: string, kind: string, id: string) =>
  (await gateway.admin("POST", `${tenant}/refs`, { [kind]: id }))[kind];
const search = async (query: object) => (await gateway.admin("POST", "shop/audit/query", query)).entries;

/** Sends an old conversation with one more turn, to a model that repeats every old placeholder. */
async function carryOn(protocol: Protocol, { headers, system, turns, sent, restored }: any) {
  const request = protocol.request([...turns, protocol.assistant("Noted."), protocol.user("Go on.")], system);
  const answer = await gateway.call(protocol.path, headers, request, () =>
    protocol.reply(Object.keys(restored).join(" | ")),
  );
  expect(answer.status).toBe(200);
  const history = sent.slice(0, -"]}".length);
  expect(answer.sent.slice(0, history.length)).toBe(history);
  expect(protocol.textOf(answer.json)).toBe(Object.values(restored).join(" | "));
  return answer;
}

describe("as the release left it", () => {
  it("verifies the audit chains, through the ends of the release's export", async () => {
    const verified = await gateway.admin("POST", "shop/audit/verify", { ends: old.ends });
    expect(verified).toMatchObject({ ok: true, problems: [] });
    expect(verified.records).toBeGreaterThanOrEqual(old.records);
    expect(await gateway.admin("POST", "clinic/audit/verify", {})).toMatchObject({ ok: true, problems: [] });
  });

  it.each<any>(old.reads)("reads $name", async ({ method, path, body, answer }) => {
    expect(await gateway.admin(method, path, body)).toMatchObject(answer);
  });

  it.each<any>(old.searches)("finds audit records by $query", async ({ query, hashes }) => {
    expect((await search(query)).map(({ hash }) => hash)).toEqual(hashes);
  });

  it("gives the release's records a result, and says where their data went", async () => {
    const all = await search({});
    const refused = all.filter(({ record }) => record.outcome === "refused").map(({ hash }) => hash);
    expect(refused.length).toBeGreaterThan(0);
    expect((await search({ result: "refused" })).map(({ hash }) => hash)).toEqual(refused);
    const { record } = all.find(
      ({ record }) =>
        record.subject &&
        record.outcome === "completed" &&
        record.findings.some(({ action, direction }) => action === "pseudonymize" && direction === "request"),
    );
    const { flows } = await gateway.admin("POST", "shop/audit/flows", { subjectRef: record.subject });
    expect(flows).toContainEqual(expect.objectContaining({ upstream: record.upstream, fate: "hidden" }));
  });

  it("keeps a key's used-up minute", async () => {
    // However long the tests above took, that minute has only just begun.
    await gateway.runtime.restart(clockAt(0));
    expect(await say(caller(SECRETS.limitedKey), "Hello")).toMatchObject({ status: 429, code: "rate_limited" });
  });

  it("knows each key, its rights and the provider's credential", async () => {
    expect((await say(caller(generatedKey), "Hello")).status).toBe(200);
    expect(gateway.sent.at(-1)?.headers.authorization).toBe(`Bearer ${SECRETS.provider}`);
    const elsewhere = await gateway.call(anthropic.path, caller(generatedKey), anthropic.request([chat.user("Hello")]));
    expect(elsewhere.status).toBe(403);
    expect((await say(caller(SECRETS.revokedKey), "Hello")).status).toBe(401);
    const reviewer = await gateway.runtime.admin("GET", "/whoami", undefined, SECRETS.reviewerKey);
    expect(reviewer.body).toMatchObject({ role: "reviewer", tenant: "shop" });
  });
});

// The second round reads from storage what the release wrote together with what the first round added.
describe.each(["at first", "after a restart"])("sessions, %s", (round) => {
  beforeAll(async () => {
    if (round === "after a restart") await gateway.runtime.restart(clockAt(3_600_000));
  });

  describe.each(Object.entries(PROTOCOLS))("%s", (name, protocol) => {
    const conversation = old.conversations[name];

    it("rewrites history to the byte, restores its placeholders and charges nothing again", async () => {
      expect((await carryOn(protocol, conversation)).header("cost")).toBe("0");
    });

    it("hides and restores old and new values in a new turn", async () => {
      const text =
        "Maria Okafor (maria.okafor@larkfield.example) met Daniel Whitfield, whose phone is +1 415 555 0188.";
      const request = protocol.request([...conversation.turns, protocol.user(`Quote: ${text} Unquote.`)]);
      const { json, sent } = await gateway.call(protocol.path, conversation.headers, request, (body) =>
        protocol.reply(/Quote: (.*) Unquote/.exec(body)![1]),
      );
      expect(sent).not.toMatch(/Maria Okafor|maria\.okafor|Daniel|Whitfield|555 0188/);
      expect(protocol.textOf(json)).toBe(text);
    });
  });

  it("reads a call and a piece of evidence that span several rows", async () => {
    const { conversation, content } = old.severalRows;
    await carryOn(chat, conversation);
    const { sent } = await say({ ...conversation.headers, "x-weir-purpose": "marketing" }, content);
    expect(sent).toContain("withheld");
    expect(sent).not.toMatch(/ladder|physiotherapy/);
  });

  it("restores a tool's old placeholders toward a tool, which has already paid for one", async () => {
    const { headers, result, customer } = old.toolsAndMemory;
    expect((await gateway.call("/crm/messages", headers, { email: result.email })).header("cost")).toBe("0");
    expect(JSON.parse((await gateway.call("/crm/messages", headers, result)).sent)).toEqual(customer);
  });

  it("restores memory in a new session of its subject, and of no other", async () => {
    const { memory, customer } = old.toolsAndMemory;
    const reveal = (subject: string) =>
      gateway.call("/_weir/v1/reveal", shop(`${subject} ${round}`, subject), { value: memory });
    const { full_name, address, email, phone } = customer;
    expect((await reveal("siobhan")).json.value).toBe(`${full_name} of ${address} prefers ${email} to ${phone}.`);
    expect(JSON.stringify((await reveal("maria")).json)).not.toMatch(/Brien|Quarry|0177/);
  });
});

describe("old placeholders", () => {
  const { headers, sent, restored } = old.conversations.chat;

  it("give a secret back to a tool that is cleared for it", async () => {
    const value = { text: /the token (\[\w+\])/.exec(sent)![1] };
    const { json } = await gateway.call("/_weir/v1/filter", headers, { tool: "deploy", part: "arguments", value });
    expect(json.value).toEqual({ text: SECRETS.usersToken });
  });

  it("restore for no other key", async () => {
    const answer = await say(caller(generatedKey, "chat", "maria"), "Hello", Object.keys(restored).join(" "));
    expect(answer.status).toBe(200);
    for (const value of Object.values(restored)) expect(chat.textOf(answer.json)).not.toContain(value);
  });
});

describe("what replies left behind", () => {
  it.each([
    ["resp_in_session", old.conversations.responses],
    ["resp_alone", old.storedReply],
  ])("carries on from the stored reply %s", async (id, { headers, restored }) => {
    const request = { ...responses.request([responses.user("Go on.")]), previous_response_id: id };
    const { json } = await gateway.call(responses.path, shop(undefined, headers["x-weir-subject"]), request, () =>
      responses.reply(Object.keys(restored).join(" | ")),
    );
    expect(responses.textOf(json)).toBe(Object.values(restored).join(" | "));
  });

  it("swaps the original of redacted reasoning back in", async () => {
    const { turns, original } = old.signedReasoning;
    const request = anthropic.request([...turns, anthropic.user("Go on.")]);
    const { sent } = await gateway.call(anthropic.path, shop(), request, () => anthropic.reply("Noted."));
    expect(JSON.parse(sent).messages[1].content[0]).toEqual(original);
  });

  it("holds an MCP task's result to the rules of the tool that started it", async () => {
    const request = rpc("tasks/result", { taskId: "task-1" });
    const { json } = await gateway.call("/jobs", old.toolsAndMemory.headers, request, () =>
      rpcResult({ content: [], structuredContent: { shelf: "upper", aisle: "left" } }),
    );
    expect(json.result.structuredContent).toEqual({ shelf: "[FIELD]", aisle: "left" });
  });
});

describe("budgets and approvals", () => {
  const { used, granted, denied, pending } = old.overruns;
  const retry = ({ headers, text }) => say(headers, text);
  const PHONE = "Ring +1 415 555 0143";

  it("leave a session that overran with what it paid for, and no more", async () => {
    const again = await retry(used);
    expect([again.status, again.header("cost"), again.header("budget-remaining")]).toEqual([200, "0", "0"]);
    expect((await say(used.headers, PHONE)).code).toBe("approval_required");
  });

  it("hold a subject's new session to what the old one left", async () => {
    expect((await say(caller(SECRETS.clinicKey, "new-1", "patient-used"), PHONE)).code).toBe("approval_required");
    expect((await say(caller(SECRETS.clinicKey, "new-2", "patient-new"), PHONE)).status).toBe(200);
  });

  it("honour old rulings, and take one on an old request", async () => {
    expect((await retry(granted)).header("cost")).toBe("20");
    expect((await retry(denied)).code).toBe("budget_exceeded");
    expect((await retry(pending)).header("approval")).toBe(pending.id);
    await gateway.admin("POST", `clinic/approvals/${pending.id}/ruling`, { ruling: "grant" });
    expect((await retry(pending)).header("cost")).toBe("20");
  });

  it("deliver the webhook's messages that were due", async () => {
    const delivered = () => gateway.notices.map(({ headers }) => headers["webhook-id"]);
    await expect.poll(delivered, POLL).toEqual(expect.arrayContaining([used.id, granted.id, denied.id, pending.id]));
  });
});

describe("evidence", () => {
  const { headers, pieces } = old.evidence;

  it.each([
    ["passes for its purpose", "injury", "advice", true],
    ["is withheld from another", "injury", "research", false],
    ["passes where its subject consented", "diet", "research", true],
    ["is withheld where its subject withdrew", "sleep", "advice", false],
    ["passes where a reviewer ruled so", "injury", "", true],
  ])("%s", async (_, id, purpose, passes) => {
    const { sent } = await say({ ...headers, ...(purpose && { "x-weir-purpose": purpose }) }, pieces[id]);
    expect(sent.includes("withheld")).toBe(!passes);
    expect(sent.includes(pieces[id].slice(0, 30))).toBe(passes);
  });

  it("holds in a new session of its subject", async () => {
    const anew = { ...headers, "x-weir-session": "after the upgrade", "x-weir-subject": "member-sleep" };
    expect((await say({ ...anew, "x-weir-purpose": "advice" }, pieces.sleep)).sent).toContain("withdrawn");
  });

  it("is erased with its subject", async () => {
    await gateway.admin("DELETE", `clinic/subjects/${await refOf("clinic", "subject", "member-diet")}`);
    const listed = await gateway.admin("GET", `clinic/sessions/${await refOf("clinic", "session", "visit")}/evidence`);
    expect(listed.evidence.map(({ id }) => id)).toEqual(["injury", "sleep"]);
    expect((await say({ ...headers, "x-weir-purpose": "advice" }, pieces.diet)).sent).toContain("has been erased");
  });
});

describe("an operator", () => {
  const amend = async (session: string, change: object) =>
    gateway.admin("PUT", `shop/sessions/${await refOf("shop", "session", session)}`, change);

  it.each(["closed", "frozen"])("finds a %s session still refusing", async (status) => {
    const { code, json } = await say(shop(status), "Hello");
    expect([code, json.error.message]).toEqual(["blocked", expect.stringContaining(status)]);
  });

  it("thaws the frozen one", async () => {
    await amend("frozen", { status: "open" });
    await carryOn(chat, old.endedSessions.frozen);
  });

  it("lets a session expire, which passes on the record of a call that was cut off by a kill", async () => {
    await amend("killed", { lifetimeSeconds: 1 });
    await expect
      .poll(() => search({ request: old.lastCall }), POLL)
      .toMatchObject([{ record: { outcome: "unknown", verdict: "allowed" } }]);
  });

  it("erases a subject's old sessions and memory", async () => {
    const { headers, memory } = old.toolsAndMemory;
    await gateway.admin("DELETE", `shop/subjects/${await refOf("shop", "subject", "siobhan")}`);
    const { json } = await gateway.call("/_weir/v1/reveal", headers, { value: memory });
    expect(JSON.stringify(json)).not.toMatch(/Brien|Quarry|0177/);
  });

  it("rolls back to an old policy, which leaves history as it was", async () => {
    await gateway.admin("POST", "shop/policy/rollback", {});
    expect((await say(shop(), "I am tom@larkfield.example.")).code).toBe("blocked");
    await gateway.admin("POST", "shop/policy/rollback", { version: 1 });
    await carryOn(chat, old.conversations.chat);
  });

  it("finds new calls on the old chains, beside the old records of the same value", async () => {
    const { query, hashes } = old.searches.find(({ query }) => query.value === "Maria Okafor");
    const request = (await say(shop("latest"), "My name is Maria Okafor.")).header("request-id");
    const entries = await search(query);
    expect(entries[0].record.requestId).toBe(request);
    expect(entries.map(({ hash }) => hash)).toEqual(expect.arrayContaining(hashes));
    const verified = await gateway.admin("POST", "shop/audit/verify", { ends: old.ends });
    expect(verified).toMatchObject({ ok: true, problems: [] });
    expect(verified.records).toBeGreaterThan(old.records);
  });
});

it("deletes a tenant of the release, with the sessions and subjects that no call has woken since", async () => {
  const holding = (kind: string) => objectsWithData(join(folder, "state"), kind);
  await gateway.runtime.dispose();
  rmSync(join(folder, "state"), { recursive: true });
  unpackState(join(folder, "state"));
  await gateway.start(startRuntime, CHECKOUT, folder, clockAt(0));
  const kinds = ["Session", "Subject", "Audit", "Review", "Tenant"];
  for (const kind of kinds) expect(holding(kind), kind).toBeGreaterThan(0);
  const { tenants } = (await gateway.runtime.admin("GET", "/tenants")).body;
  for (const { id } of tenants) expect((await gateway.admin("DELETE", id)).done).toBe(true);
  expect(Object.fromEntries(kinds.map((kind) => [kind, holding(kind)]))).toEqual({
    // No record names these: one behind a stored reply, and one whose only call was cut off by a kill.
    Session: 2,
    Subject: 0,
    Audit: 0,
    Review: 0,
    Tenant: 0,
  });
});
