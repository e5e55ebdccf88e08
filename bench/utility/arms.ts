import assert from "node:assert/strict";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Runtime } from "../../test/support/runtime.ts";

/** One way to reach a model. */
export interface Arm {
  name: string;
  post(path: string, body: object, headers?: Record<string, string>): Promise<Response>;
}

const TYPES = ["person", "email", "phone", "address", "birth_date"];

export const POLICIES: Record<string, object> = {
  default: {},
  substitute: { actions: Object.fromEntries(TYPES.map((type) => [type, "substitute"])) },
  "no-note": { placeholderNote: false },
};

const armAt = (name: string, baseUrl: string, key: string): Arm => ({
  name,
  post: (path, body, headers) =>
    fetch(`${baseUrl}/v1${path}`, {
      method: "POST",
      headers: { authorization: `Bearer ${key}`, "content-type": "application/json", ...headers },
      body: JSON.stringify(body),
    }),
});

export const direct = (providerUrl: string): Arm => armAt("direct", providerUrl, "none");

/** Runs a checkout's Worker in workerd. That checkout's own launcher knows its bindings. */
export async function startWeir(checkout: string): Promise<Runtime> {
  const { startRuntime } = await import(pathToFileURL(resolve(checkout, "test/support/runtime.ts")).href);
  return startRuntime();
}

/** Deploys one of the policies in front of a provider. If Weir refuses the policy, says so and gives nothing. */
export async function throughWeir(weir: Runtime, name: string, providerUrl: string): Promise<Arm | undefined> {
  const admin = (method: string, path: string, body: object) => weir.admin(method, `/tenants/${name}${path}`, body);
  const must = async (method: string, path: string, body: object) => {
    const reply = await admin(method, path, body);
    assert.ok(reply.ok, `${method} ${path}: ${JSON.stringify(reply.body)}`);
    return reply.body;
  };
  await must("PUT", "", {});
  await must("PUT", "/credentials/PROVIDER_KEY", { value: "the proxy needs no key" });
  const upstreams = { openai: { protocol: "openai", url: providerUrl, credential: { name: "PROVIDER_KEY" } } };
  const deployed = await admin("POST", "/policy", { policy: { ...POLICIES[name], upstreams } });
  if (!deployed.ok) {
    assert.ok(name !== "default" && deployed.status < 500, JSON.stringify(deployed.body));
    console.log(`  ${name}: skipped, since this Worker refuses ${JSON.stringify(POLICIES[name])}`);
    return undefined;
  }
  return armAt(name, `${weir.url}/openai`, (await must("POST", "/keys", { name: "agent" })).secret);
}
