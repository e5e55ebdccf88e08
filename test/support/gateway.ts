import { afterAll, beforeAll, beforeEach } from "vitest";
import { randomText } from "./fakes.ts";
import { type AdminReply, type Runtime, type RuntimeOptions, startRuntime } from "./runtime.ts";
import { MockUpstream } from "./upstream.ts";

export type Headers = Record<string, string>;

/** Each is named after its protocol. A test file may add one. */
export const MODEL_UPSTREAMS = ["openai", "anthropic", "gemini"];

/** A tenant with one agent key, whose model upstreams all lead to the mock. */
export interface TestTenant {
  id: string;
  key: string;
  /** The value of the credential PROVIDER_KEY, which those upstreams use. */
  credential: string;
  /** Calls an admin route under this tenant as the operator. */
  admin(method: string, path: string, body?: unknown): Promise<AdminReply>;
  deploy(policy: any): Promise<void>;
  newKey(rights?: object): Promise<string>;
  /** Posts to the gateway with this tenant's key. Anything but a string or bytes is sent as JSON. */
  post(path: string, body: unknown, headers?: Headers): Promise<Response>;
  /** The audit records of a reply's call. */
  recordOf(response: Response): Promise<any>;
}

export class TestGateway {
  /** Benchmarks turn it on, as it is by default. */
  placeholderNote = false;
  runtime!: Runtime;
  upstream!: MockUpstream;

  async start(options?: RuntimeOptions): Promise<this> {
    [this.runtime, this.upstream] = await Promise.all([startRuntime(options), MockUpstream.start()]);
    return this;
  }

  async stop(): Promise<void> {
    await Promise.all([this.runtime?.dispose(), this.upstream?.close()]);
  }

  get url(): string {
    return this.runtime.url;
  }

  /**
   * `policy.upstreams` is merged over those, setting by setting; an upstream without a `url` gets the mock's.
   * The note on placeholders is off unless `policy` says otherwise, so that tests can compare what was sent.
   */
  async tenant(policy: any = {}, credentials: Record<string, string> = {}, settings = {}): Promise<TestTenant> {
    const id = `t${randomText(10).toLowerCase()}`;
    const admin = (method: string, path: string, body?: unknown) =>
      this.runtime.admin(method, `/tenants/${id}${path}`, body);
    const must = async (method: string, path: string, body: unknown) => {
      const reply = await admin(method, path, body);
      if (!reply.ok) throw new Error(`${method} ${path}: ${JSON.stringify(reply.body)}`);
      return reply.body;
    };
    const credential = randomText(32);
    const deploy = async (wanted: any) => {
      const upstreams: any = {};
      for (const protocol of MODEL_UPSTREAMS) upstreams[protocol] = { protocol, credential: { name: "PROVIDER_KEY" } };
      for (const name of new Set([...Object.keys(upstreams), ...Object.keys(wanted.upstreams ?? {})])) {
        upstreams[name] = { url: this.upstream.url, ...upstreams[name], ...wanted.upstreams?.[name] };
      }
      await must("POST", "/policy", { policy: { placeholderNote: this.placeholderNote, ...wanted, upstreams } });
    };
    const newKey = async (rights = {}) => (await must("POST", "/keys", { name: "agent", ...rights })).secret;

    await must("PUT", "", settings);
    for (const [name, value] of Object.entries({ PROVIDER_KEY: credential, ...credentials })) {
      await must("PUT", `/credentials/${name}`, { value });
    }
    await deploy(policy);
    const key = await newKey();
    const post = (path: string, body: unknown, headers: Headers = {}) =>
      fetch(this.url + path, {
        method: "POST",
        headers: { authorization: `Bearer ${key}`, "content-type": "application/json", ...headers },
        body: typeof body === "string" || body instanceof Uint8Array ? (body as string) : JSON.stringify(body),
      });
    const recordOf = async (response: Response) =>
      (await must("POST", "/audit/query", { request: response.headers.get("x-weir-request-id") })).entries[0]?.record;
    return { id, key, credential, admin, deploy, newKey, post, recordOf };
  }
}

/** Runs workerd and a mock upstream for the tests of one file. The mock's record is emptied before each. */
export function useGateway(options?: RuntimeOptions): TestGateway {
  const gateway = new TestGateway();
  beforeAll(() => gateway.start(options).then(() => undefined));
  afterAll(() => gateway.stop());
  beforeEach(() => {
    gateway.upstream.received = [];
  });
  return gateway;
}
