// What the release is put through. Each scene returns what the test needs to know of it. All people are invented.
import assert from "node:assert/strict";
import { SECRETS } from "./fixture.ts";
import { caller, type Gateway, type Headers } from "./gateway.ts";
import { CLINIC_POLICY, SHOP_POLICIES } from "./policies.ts";
import { anthropic, chat, PROTOCOLS, type Protocol, responses, rpc, rpcResult } from "./protocols.ts";

const SYSTEM = "You answer for the shop. Pass complaints on to Helen Brandt at helen.brandt@larkfield.example.";
const OPENING = [
  "My name is Maria Okafor and I live at 42 Alder Street, Portland, OR 97205.",
  "Write to maria.okafor@larkfield.example or call +1 415 555 0132. My date of birth is 14 March 1985.",
  "I paid with the card 4111 1111 1111 1111 from the IP address 81.2.69.142.",
  `The app uses postgres://app:${SECRETS.password}@db.larkfield.example/shop and the token ${SECRETS.usersToken}.`,
].join("\n");
const CUSTOMER = {
  full_name: "Siobhan O'Brien",
  email: "Siobhan.OBrien@larkfield.example",
  phone: "(415) 555-0177",
  address: "17 Quarry Road, Leeds LS6 2AB",
};
/** It has parts of names, other spellings, and things that the release does not find. */
const FOLLOW_UP = "Ms Okafor here. Tell Siobhan that 415-555-0132 is mine. OTP: 482137. 我叫王建国，电话13800138000。";

const placeholdersIn = (text: string): string[] => [...new Set(text.match(/\[[A-Z_]+_[a-z]\d[a-z\d]{6}\]/g))];
const shop = (session?: string, subject?: string) => caller(SECRETS.chosenKey, session, subject);
const clinic = (session: string, subject: string) => caller(SECRETS.clinicKey, session, subject);

const say = (gateway: Gateway, headers: Headers, text: string) =>
  gateway.call(chat.path, headers, chat.request([chat.user(text)]), () => chat.reply("Noted."));

/** Has the model list its placeholders. `restored` maps them to the values that came back. */
async function listPlaceholders(gateway: Gateway, protocol: Protocol, headers: Headers, turns: object[], id?: string) {
  const { status, json, sent } = await gateway.call(protocol.path, headers, protocol.request(turns, SYSTEM), (body) =>
    protocol.reply(placeholdersIn(body).join(" | "), id),
  );
  assert.equal(status, 200);
  const values = protocol.textOf(json).split(" | ");
  const pairs = placeholdersIn(sent).map((placeholder, index) => [placeholder, values[index]]);
  const restored = Object.fromEntries(pairs.filter(([, value]) => !value.startsWith("[")));
  return { headers, system: SYSTEM, turns, sent, restored };
}

/** Gives the generated key's random part as bytes, so that no file holds the key. */
export async function tenants(gateway: Gateway) {
  for (const tenant of ["shop", "clinic"]) {
    await gateway.admin("PUT", tenant, { allowedHosts: ["*.shop.example"] });
    await gateway.admin("PUT", `${tenant}/credentials/PROVIDER_KEY`, { value: SECRETS.provider });
  }
  await gateway.admin("PUT", "clinic/credentials/WEBHOOK_KEY", { value: SECRETS.webhook });
  await gateway.admin("POST", "clinic/policy", { policy: CLINIC_POLICY });
  await gateway.admin("POST", "clinic/keys", { name: "adviser", secret: SECRETS.clinicKey });
  await gateway.admin("POST", "shop/policy", { policy: SHOP_POLICIES[0] });
  const issue = (key: object) => gateway.admin("POST", "shop/keys", key);
  await issue({ name: "chosen", secret: SECRETS.chosenKey, reveal: true });
  await issue({ name: "limited", secret: SECRETS.limitedKey, callsPerMinute: 2 });
  await issue({ name: "reviewer", secret: SECRETS.reviewerKey, role: "reviewer" });
  await gateway.admin("DELETE", `shop/keys/${(await issue({ name: "revoked", secret: SECRETS.revokedKey })).id}`);
  const { secret } = await issue({ name: "generated", upstreams: ["openai"] });
  return Buffer.from(secret.replace("weir_shop_", ""), "hex").join(" ");
}

export async function laterPolicies(gateway: Gateway): Promise<void> {
  for (const policy of SHOP_POLICIES.slice(1)) await gateway.admin("POST", "shop/policy", { policy });
}

export async function openConversations(gateway: Gateway): Promise<void> {
  for (const [name, protocol] of Object.entries(PROTOCOLS)) {
    const request = {
      ...protocol.request([protocol.user(OPENING)], SYSTEM),
      ...(protocol === responses && { store: false }),
    };
    const { status } = await gateway.call(protocol.path, shop(name, "maria"), request, () => protocol.reply("Noted."));
    assert.equal(status, 200);
  }
}

export async function continueConversations(gateway: Gateway) {
  const conversations = {};
  for (const [name, protocol] of Object.entries(PROTOCOLS)) {
    const turns = [
      protocol.user(OPENING),
      protocol.assistant("Thank you, Maria Okafor. I will look up who took the parcel."),
      ...protocol.lookup({ email: "maria.okafor@larkfield.example", order: "ORD-204816" }, CUSTOMER),
      protocol.user(FOLLOW_UP),
    ];
    conversations[name] = await listPlaceholders(gateway, protocol, shop(name, "maria"), turns, "resp_in_session");
  }
  return conversations;
}

export async function toolsAndMemory(gateway: Gateway) {
  const headers = shop("tools", "siobhan");
  const result = (await gateway.call("/crm/customers/find", headers, { shelf: 7 }, () => CUSTOMER)).json;
  await gateway.call("/crm/messages", headers, { email: result.email });
  const value = `${result.full_name} of ${result.address} prefers ${result.email} to ${result.phone}.`;
  const memory = (await gateway.call("/_weir/v1/filter", headers, { sink: "memory", value })).json.value;
  const task = { taskId: "task-1", status: "working" };
  await gateway.call("/jobs", headers, rpc("tools/call", { name: "report", arguments: {} }), () => rpcResult({ task }));
  return { headers, customer: CUSTOMER, result, memory };
}

export const storedReply = (gateway: Gateway) =>
  listPlaceholders(gateway, responses, shop(), [responses.user(OPENING)], "resp_alone");

export async function signedReasoning(gateway: Gateway) {
  const question = anthropic.user("Which token does the build use?");
  const original = { type: "thinking", thinking: `It may be ${SECRETS.modelsToken}.`, signature: "c2lnbmVkIG9uY2U=" };
  const { json } = await gateway.call(anthropic.path, shop(), anthropic.request([question]), () => ({
    ...anthropic.reply(""),
    content: [original, { type: "text", text: "I cannot say." }],
  }));
  assert.notDeepEqual(json.content[0], original);
  return { turns: [question, { role: "assistant", content: json.content }], original };
}

export async function endedSessions(gateway: Gateway) {
  const ended = {};
  for (const status of ["closed", "frozen"]) {
    ended[status] = await listPlaceholders(gateway, chat, shop(status), [chat.user("I am tom@larkfield.example.")]);
    const { session } = await gateway.admin("POST", "shop/refs", { session: status });
    await gateway.admin("PUT", `shop/sessions/${session}`, { status });
  }
  return ended;
}

/** Each phone costs 10, of a session's 15 and a subject's 25. */
export async function overruns(gateway: Gateway) {
  const ask = async (name: string, ruling?: string) => {
    const call = {
      headers: clinic(name, `patient-${name}`),
      text: "Ring +1 415 555 0141 or +1 415 555 0142, badge zx-77",
    };
    const id = (await say(gateway, call.headers, call.text)).header("approval");
    if (ruling) await gateway.admin("POST", `clinic/approvals/${id}/ruling`, { ruling });
    return { id, ...call };
  };
  const used = await ask("used", "grant");
  assert.equal((await say(gateway, used.headers, used.text)).header("cost"), "20");
  await gateway.admin("POST", `clinic/approvals/${used.id}/marks`, { as: "false_alarm" });
  await gateway.admin("POST", `clinic/approvals/${used.id}/marks`, { as: "miss", text: "zx-77" });
  return {
    used,
    granted: await ask("granted", "grant"),
    denied: await ask("denied", "deny"),
    pending: await ask("pending"),
  };
}

export async function evidence(gateway: Gateway) {
  const headers = clinic("visit", "adviser-1");
  const pieces = {
    injury: "Torn meniscus in the right knee confirmed by arthroscopy, with swelling after every long walk",
    diet: "Avoids gluten and shellfish entirely, skips breakfast on weekdays and drinks four espressos daily",
    sleep: "Wakes repeatedly before dawn, snores loudly according to a partner and naps through most afternoons",
  };
  for (const [id, content] of Object.entries(pieces)) {
    const piece = { id, content, subject: `member-${id}`, purpose: "advice" };
    assert.equal((await gateway.call("/_weir/v1/sessions/visit/evidence", headers, piece)).status, 200);
  }
  const consent = async (subject: string, purpose: string, status: string) => {
    const refs = await gateway.admin("POST", "clinic/refs", { subject });
    await gateway.admin("POST", `clinic/subjects/${refs.subject}/consents`, { purpose, status });
  };
  await consent("member-diet", "research", "granted");
  await consent("member-sleep", "advice", "withdrawn");
  await say(gateway, { ...headers, "x-weir-purpose": "advice" }, pieces.injury);
  // A use with no purpose goes to a reviewer, whose ruling stays with the session.
  const id = (await say(gateway, headers, pieces.injury)).header("approval");
  await gateway.admin("POST", `clinic/approvals/${id}/ruling`, { ruling: "grant" });
  assert.equal((await say(gateway, headers, pieces.injury)).status, 200);
  return { headers, pieces };
}

/** A call, a piece of evidence and a policy, for a build that cuts what it seals into short rows. */
export async function severalRows(gateway: Gateway) {
  await gateway.admin("POST", "clinic/policy", { policy: { ...CLINIC_POLICY, audit: { retentionDays: 365 } } });
  const headers = clinic("rows", "adviser-1");
  const content =
    "Fractured left wrist after falling from a ladder while pruning apple trees, set in plaster for six weeks, " +
    "followed by physiotherapy twice weekly, with lingering stiffness when gripping tools or turning door handles";
  const piece = { id: "wrist", content, subject: "member-wrist", purpose: "advice" };
  assert.equal((await gateway.call("/_weir/v1/sessions/rows/evidence", headers, piece)).status, 200);
  const guests = Array.from({ length: 8 }, (_, index) => `guest${index}@larkfield.example`).join(", ");
  return { content, conversation: await listPlaceholders(gateway, chat, headers, [chat.user(`Invite ${guests}.`)]) };
}

export async function useUpRate(gateway: Gateway): Promise<void> {
  for (const status of [200, 200, 429])
    assert.equal((await say(gateway, caller(SECRETS.limitedKey), "Hello")).status, status);
}

/** The caller kills the gateway straight after this, so only the session has the call's record. */
export const lastCall = async (gateway: Gateway) =>
  (await say(gateway, shop("killed"), "I am last@larkfield.example.")).header("request-id");
