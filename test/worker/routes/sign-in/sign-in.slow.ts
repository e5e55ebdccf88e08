import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { type TestTenant, useGateway } from "../../../support/gateway.ts";
import { type IdentityProvider, startProvider } from "../../../support/identity-provider.ts";

const gateway = useGateway();
const RULES = [
  { claim: "email", is: "olga@larkfield.example", role: "operator" },
  { claim: "groups", is: "weir-{tenant}-admins", role: "admin" },
];
let ours: TestTenant, theirs: TestTenant;

beforeAll(async () => {
  [ours, theirs] = [await gateway.tenant(), await gateway.tenant()];
});

async function ask(headers: Record<string, string>, path = "/whoami", method = "GET", body?: object) {
  const init = { method, headers: { authorization: "Bearer signed-in", ...headers }, body: JSON.stringify(body) };
  const response = await fetch(`${gateway.url}/_weir/admin${path}`, init);
  return { status: response.status, body: (await response.json()) as any };
}

describe("by OpenID Connect", () => {
  let provider: IdentityProvider;
  beforeAll(async () => {
    provider = await startProvider(gateway.url);
    await gateway.runtime.restart({ ...provider.vars, WEIR_ROLES: JSON.stringify(RULES) });
  });
  afterAll(() => provider.stop());

  /** Follows redirects with cookies, as a browser does. */
  async function signIn(person?: Record<string, unknown>, change = (url: string) => url) {
    provider.person = person;
    const jar = new Map<string, string>();
    for (let url = `${gateway.url}/_weir/sign-in/start`; ; ) {
      const response = await fetch(change(url), {
        redirect: "manual",
        headers: { cookie: [...jar.values()].join("; ") },
      });
      for (const line of response.headers.getSetCookie()) jar.set(line.split("=")[0], line.split(";")[0]);
      const [text, next] = [await response.text(), response.headers.get("location")];
      if (!next) return { status: response.status, text, cookie: jar.get("weir-person") ?? "" };
      url = new URL(next, url).href;
    }
  }
  const ada = () => ({
    email: "ada@larkfield.example",
    email_verified: true,
    groups: ["staff", `weir-${ours.id}-admins`],
  });

  it("gives a person the role of their group, in one tenant, and names them in the audit log", async () => {
    const { cookie } = await signIn(ada());
    expect((await ask({ cookie })).body).toMatchObject({
      role: "admin",
      tenant: ours.id,
      person: "ada@larkfield.example",
    });
    expect((await ask({ cookie }, `/tenants/${ours.id}/keys`, "POST", { name: "new" })).status).toBe(200);
    const { entries } = (await ours.admin("POST", "/audit/query", { kind: "change", limit: 1 })).body;
    expect(entries[0].record).toMatchObject({ change: "createKey", person: "ada@larkfield.example" });

    const { paths } = (await gateway.runtime.admin("GET", "/openapi.json")).body;
    for (const [path, methods] of Object.entries<object>(paths).filter(
      ([path]) => !/^\/(whoami|tenants)$/.test(path),
    )) {
      const filled = path.replace("{tenant}", theirs.id).replace(/\{\w+\}/g, "1");
      for (const method of Object.keys(methods)) expect((await ask({ cookie }, filled, method)).status, path).toBe(403);
    }
  });

  it("takes the cookie only whole, and only beside the console's header", async () => {
    const { cookie } = await signIn(ada());
    expect((await fetch(`${gateway.url}/_weir/admin/whoami`, { headers: { cookie } })).status).toBe(401);
    for (const other of [cookie.slice(0, -2), ""]) expect((await ask({ cookie: other })).status).toBe(401);
  });

  it("gives no role for an address that the provider has not verified", async () => {
    const email = "olga@larkfield.example";
    expect(await signIn({ email })).toMatchObject({
      status: 403,
      cookie: "",
      text: expect.stringContaining("no role"),
    });
    expect((await ask({ cookie: (await signIn({ email, email_verified: true })).cookie })).body.role).toBe("operator");
  });

  it("signs nobody in who cancels, or whose return belongs to another attempt", async () => {
    expect(await signIn()).toMatchObject({ status: 401, cookie: "", text: expect.stringContaining("access_denied") });
    const otherState = (url: string) => (url.includes("/callback?") ? url.replace("state=", "state=x") : url);
    expect(await signIn(ada(), otherState)).toMatchObject({ cookie: "", text: expect.stringContaining('"state"') });
  });

  it("signs everyone out when the rules change, and says what is wrong with bad ones", async () => {
    const { cookie } = await signIn(ada());
    await gateway.runtime.restart({ WEIR_ROLES: JSON.stringify([{ claim: "groups", is: "staff", role: "admin" }]) });
    expect((await ask({ cookie })).status).toBe(401);
    expect(await signIn(ada())).toMatchObject({ status: 500, text: expect.stringContaining("Set WEIR_ROLES") });
  });
});

it("takes a token of Cloudflare Access only from the team, for this application, in time", async () => {
  const [team, stranger] = [await generateKeyPair("RS256"), await generateKeyPair("RS256")];
  const keys = [{ ...(await exportJWK(team.publicKey)), kid: "one" }];
  gateway.upstream.handler = ({ url }) => (url === "/cdn-cgi/access/certs" ? { keys } : {});
  const issuer = gateway.upstream.url;
  await gateway.runtime.restart({
    WEIR_ACCESS_TEAM: issuer,
    WEIR_ACCESS_AUDIENCE: "tag",
    WEIR_ROLES: JSON.stringify(RULES),
  });
  async function withToken(claims: object, key = team.privateKey) {
    const usual = { iss: issuer, aud: ["tag"], exp: Date.now() / 1000 + 60, email: "olga@larkfield.example" };
    const token = await new SignJWT({ ...usual, ...claims }).setProtectedHeader({ alg: "RS256", kid: "one" }).sign(key);
    return ask({ "cf-access-jwt-assertion": token });
  }
  expect((await withToken({})).body).toMatchObject({ role: "operator", person: "olga@larkfield.example" });
  expect((await withToken({ email: "ada@larkfield.example" })).status).toBe(403);
  for (const claims of [{ aud: ["other"] }, { iss: "https://other.example" }, { exp: 1 }, { exp: undefined }]) {
    expect((await withToken(claims)).status).toBe(401);
  }
  expect((await withToken({}, stranger.privateKey)).status).toBe(401);
  expect(gateway.upstream.received).toHaveLength(1);
});
