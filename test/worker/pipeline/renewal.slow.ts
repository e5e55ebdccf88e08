import { createVerify, generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { randomText } from "../../support/fakes.ts";
import { useGateway } from "../../support/gateway.ts";
import { storedFiles } from "../../support/stored-files.ts";
import type { Received } from "../../support/upstream.ts";

const gateway = useGateway();

/** A token endpoint and an API behind it. Each refresh token works once. */
function authServer(lastsSeconds = 3600) {
  const server = {
    asked: [] as Record<string, string>[],
    issued: [] as string[],
    valid: new Set<string>(),
    refresh: randomText(30),
    down: false,
    api: (_: Received, __: any): unknown => ({ ok: true }),
  };
  gateway.upstream.handler = async (received, response) => {
    if (received.url !== "/token") {
      const isValid = server.valid.has(received.headers.authorization?.replace("Bearer ", "") ?? "");
      return isValid ? server.api(received, response) : void response.writeHead(401).end("{}");
    }
    const form = Object.fromEntries(new URLSearchParams(received.body));
    server.asked.push({ ...form, authorization: received.headers.authorization ?? "" });
    await new Promise((resolve) => setTimeout(resolve, 20));
    if (server.down) return void response.writeHead(503).end();
    if (form.grant_type === "refresh_token" && form.refresh_token !== server.refresh) {
      response.statusCode = 400;
      return { error: "invalid_grant", error_description: `${form.refresh_token} is used up` };
    }
    const token = `at/${randomText(12).toLowerCase()}`;
    server.issued.push(token);
    server.valid.add(token);
    server.refresh = randomText(30);
    return { access_token: token, expires_in: lastsSeconds, refresh_token: server.refresh };
  };
  return server;
}

async function tenantWith(credential: object, upstream: object = {}) {
  const value = JSON.stringify({ token_uri: `${gateway.upstream.url}/token`, ...credential });
  const crm = { protocol: "http", credential: { name: "CRM" }, ...upstream };
  const tenant = await gateway.tenant({ upstreams: { crm } }, { CRM: value });
  return { ...tenant, call: (body: object = {}) => tenant.post("/crm/items", body) };
}

const client = () => ({ type: "client_credentials", client_id: "weir", client_secret: randomText(24) });
const wait = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

test("calls that come at once share one token, which goes as a bearer token even to Azure", async () => {
  const server = authServer();
  const credential = { ...client(), scope: "https://cognitiveservices.azure.com/.default" };
  const tenant = await tenantWith(credential, { protocol: "openai" });
  const headers = { authorization: "", "api-key": tenant.key };
  const replies = await Promise.all(
    Array.from({ length: 8 }, () => tenant.post("/crm/v1/embeddings", { input: "a" }, headers)),
  );
  expect(replies.map(({ status }) => status)).toEqual(Array(8).fill(200));
  const { type, ...sent } = credential;
  expect(server.asked).toEqual([{ grant_type: type, ...sent, authorization: "" }]);
  expect(gateway.upstream.last.headers["api-key"]).toBeUndefined();
});

test("a refresh token that works once is used once, and its successor outlives a restart", async () => {
  const server = authServer(0.6);
  const first = server.refresh;
  const tenant = await tenantWith({ type: "refresh_token", client_id: "weir", refresh_token: first });
  for (const round of [1, 2]) {
    const replies = await Promise.all([tenant.call(), tenant.call(), tenant.call()]);
    expect(replies.map(({ status }) => status)).toEqual([200, 200, 200]);
    if (round === 1) await Promise.all([gateway.runtime.restart(), wait(400)]);
  }
  expect(server.issued.length).toBeGreaterThan(1);
  expect(server.asked.length).toBe(server.issued.length);
  const kept = storedFiles(gateway.runtime.stateDir).join() + gateway.runtime.logs.join();
  for (const secret of [first, server.refresh, ...server.issued]) expect(kept).not.toContain(secret);
});

test("a token that is taken back is replaced within the call, but not again and again", async () => {
  const server = authServer();
  const tenant = await tenantWith({ ...client(), token_endpoint_auth_method: "client_secret_basic" });
  await tenant.call();
  expect(server.asked[0]).toEqual({
    grant_type: "client_credentials",
    authorization: expect.stringMatching(/^Basic /),
  });
  server.valid.clear();
  expect((await tenant.call({ n: 1 })).status).toBe(200);
  expect(gateway.upstream.last.json).toEqual({ n: 1 });
  server.valid.clear();
  expect([(await tenant.call()).status, server.asked.length]).toEqual([401, 2]);
});

test("a Google service account signs an assertion with its key", async () => {
  const server = authServer();
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const private_key = privateKey.export({ type: "pkcs8", format: "pem" });
  const tenant = await tenantWith({
    type: "service_account",
    project_id: "p",
    client_email: "w@p.example",
    private_key,
  });
  expect((await tenant.call()).status).toBe(200);
  const [header, claims, signature] = server.asked[0].assertion.split(".");
  expect(createVerify("RSA-SHA256").update(`${header}.${claims}`).verify(publicKey, signature, "base64url")).toBe(true);
  expect(JSON.parse(Buffer.from(claims, "base64url").toString())).toMatchObject({
    iss: "w@p.example",
    aud: `${gateway.upstream.url}/token`,
    scope: "https://www.googleapis.com/auth/cloud-platform",
  });
});

test.each(["enforce", "observe"])("no token or secret that an upstream echoes reaches the agent (%s)", async (mode) => {
  const server = authServer();
  const credential = client();
  const tenant = await tenantWith(credential);
  await tenant.deploy({ mode, upstreams: { crm: { protocol: "http", credential: { name: "CRM" } } } });
  server.api = (_, response) => {
    const [token] = server.issued;
    response.setHeader("x-seen", token);
    return { a: token, b: encodeURIComponent(token), c: credential.client_secret };
  };
  const response = await tenant.call();
  const gone = "[CREDENTIAL_REDACTED]";
  expect([await response.json(), response.headers.get("x-seen")]).toEqual([{ a: gone, b: gone, c: gone }, gone]);
});

test("a call that can get no token is told why, and is neither sent nor charged", async () => {
  const server = authServer();
  const stale = randomText(30);
  const tenant = await tenantWith(
    { type: "refresh_token", client_id: "w", refresh_token: stale },
    { actions: { email: "allow" } },
  );
  const response = await tenant.call({ to: "odile.varga@fernhollow.example" });
  const text = await response.text();
  expect([response.status, response.headers.get("x-weir-cost")]).toEqual([500, "0"]);
  expect(text).toContain("invalid_grant");
  expect(text + gateway.runtime.logs.join()).not.toContain(stale);
  expect(gateway.upstream.received.map(({ url }) => url)).toEqual(["/token"]);

  const token_uri = `${gateway.upstream.url}/token`;
  const value = JSON.stringify({ type: "refresh_token", token_uri, client_id: "w", refresh_token: server.refresh });
  await tenant.admin("PUT", "/credentials/CRM", { value });
  expect((await tenant.call()).status).toBe(200);
});

test("a faulty renewing credential is not stored, nor one that leads to a host which its admin may not call", async () => {
  const tenant = await gateway.tenant();
  const admin = await tenant.newKey({ role: "admin" });
  const put = (credential: object) =>
    gateway.runtime.admin("PUT", `/tenants/${tenant.id}/credentials/C`, { value: JSON.stringify(credential) }, admin);
  expect((await put(client())).body.error.problems).toMatchObject([{ path: "$.token_uri" }]);
  expect((await put({ ...client(), token_uri: "https://login.elsewhere.example/token" })).status).toBe(403);
  expect((await put({ ...client(), token_uri: `${gateway.upstream.url}/token` })).status).toBe(200);
});

test("a key may come as `token KEY`, and the upstream learns nothing of the client's address", async () => {
  gateway.upstream.handler = () => ({});
  const tenant = await gateway.tenant({ upstreams: { crm: { protocol: "http" } } });
  const headers = {
    authorization: `token ${tenant.key}`,
    "x-real-ip": "203.0.113.9",
    "cf-connecting-ip": "203.0.113.9",
  };
  expect((await fetch(`${gateway.url}/crm/user`, { headers })).status).toBe(200);
  expect(gateway.upstream.last.headers).toMatchObject({
    "x-real-ip": "2a06:98c0:3600::103",
    "cf-connecting-ip": "2a06:98c0:3600::103",
    "cache-control": "no-cache",
  });
});

test("a renewal that fails while the old token lasts stops no call, and is logged", async () => {
  const server = authServer(6);
  const tenant = await tenantWith(client());
  expect((await tenant.call()).status).toBe(200);
  server.down = true;
  await wait(3100);
  expect((await tenant.call()).status).toBe(200);
  await expect.poll(() => gateway.runtime.logs.join()).toContain("was not renewed");
});
