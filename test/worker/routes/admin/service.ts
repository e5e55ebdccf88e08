import { type AdminReply, type Runtime, type RuntimeOptions, startRuntime } from "../../../support/runtime.ts";
import { storedFiles } from "../../../support/stored-files.ts";

export interface TestTenant {
  id: string;
  /** An agent key's id and secret. */
  keyId: string;
  token: string;
  admin(method: string, path: string, body?: unknown, token?: string | null): Promise<AdminReply>;
  issue(key: object): Promise<{ id: string; secret: string }>;
  probe(name: string, input?: object): Promise<any>;
}

export interface Service extends Runtime {
  /** Runs one of probe-worker.ts's probes. */
  probe(name: string, input?: object): Promise<AdminReply>;
  call(token: string, input?: object): Promise<AdminReply>;
  tenant(policy?: object): Promise<TestTenant>;
  /** Every byte of the state folder and the log. */
  traces(): string;
}

async function bodyOf(pending: Promise<AdminReply>): Promise<any> {
  const { ok, body } = await pending;
  if (!ok) throw new Error(JSON.stringify(body));
  return body;
}

export async function startService(options: RuntimeOptions = {}): Promise<Service> {
  const runtime = await startRuntime({ main: "test/worker/routes/admin/probe-worker.ts", ...options });
  let tenants = 0;

  async function probe(name: string, input: object = {}): Promise<AdminReply> {
    const response = await fetch(`${runtime.url}/probe/${name}`, { method: "POST", body: JSON.stringify(input) });
    return { status: response.status, ok: response.ok, headers: response.headers, body: await response.json() };
  }

  async function tenant(policy: object = {}): Promise<TestTenant> {
    const id = `tenant-${++tenants}`;
    const admin: TestTenant["admin"] = (method, path, ...rest) =>
      runtime.admin(method, `/tenants/${id}${path}`, ...rest);
    const issue: TestTenant["issue"] = (key) => bodyOf(admin("POST", "/keys", { name: "test", ...key }));
    await bodyOf(admin("PUT", "", {}));
    await bodyOf(admin("POST", "/policy", { policy }));
    const { id: keyId, secret: token } = await issue({});
    return { id, keyId, token, admin, issue, probe: (name, input) => bodyOf(probe(name, { tenant: id, ...input })) };
  }

  function traces(): string {
    const contents = storedFiles(runtime.stateDir);
    return [...contents, ...runtime.logs].join("\n");
  }

  const call: Service["call"] = (token, input) => probe("call", { token, ...input });
  return Object.assign(runtime, { probe, call, tenant, traces });
}
