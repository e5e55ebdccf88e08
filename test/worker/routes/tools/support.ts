import { randomText } from "../../../support/fakes.ts";
import type { Headers, TestGateway } from "../../../support/gateway.ts";

export const EMAIL = "odile.varga@fernhollow.example";
export const PHONE = "+44 7700 900412";

export const newSession = (): Headers => ({ "x-weir-session": randomText(12) });

/** A tenant whose upstream `crm` is an HTTP tool at the mock, and a way to call it in one session. */
export async function withTool(gateway: TestGateway, crm: any = {}, policy: any = {}, credentials = {}) {
  const upstreams = { crm: { protocol: "http", ...crm }, ...policy.upstreams };
  const tenant = await gateway.tenant({ ...policy, upstreams }, credentials);
  const session = newSession();
  const send = (method: string, path: string, body?: any, headers: Headers = {}) =>
    fetch(gateway.url + path, { method, body, headers: { "x-weir-key": tenant.key, ...session, ...headers } });
  const post = (path: string, body: unknown, headers: Headers = {}) =>
    tenant.post(path, body, { ...session, ...headers });
  /** What the agent gets when the tool answers with this. */
  const result = async (answer: unknown, path = "/crm/lookup"): Promise<any> => {
    gateway.upstream.handler = () => answer;
    const body = await (await send("GET", path)).json();
    gateway.upstream.handler = () => ({});
    gateway.upstream.received = [];
    return body;
  };
  return { tenant, session, send, post, result };
}

export const errorOf = async (response: Response) => ({
  status: response.status,
  ...((await response.json()) as any).error,
});

export const cleared = { sink: "sensitive_tool", actions: { email: "allow" } };
export const FORM = { "content-type": "application/x-www-form-urlencoded" };
