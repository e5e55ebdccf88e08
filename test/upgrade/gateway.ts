import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { experimental_readRawConfig } from "wrangler";
import type { Runtime, startRuntime } from "../support/runtime.ts";
import { SECRETS } from "./fixture.ts";

export type Headers = Record<string, string>;

export interface Sent {
  url: string;
  headers: Headers;
  body: string;
}

/** The source of a module that is the checkout's Worker behind clock.js. */
function entryPoint(checkout: string): string {
  const { rawConfig } = experimental_readRawConfig({ config: join(checkout, "wrangler.toml") });
  const classes: string[] = rawConfig.durable_objects.bindings.map(({ class_name }) => class_name);
  return [
    `import { withMovedAlarms } from ${JSON.stringify(fileURLToPath(new URL("clock.js", import.meta.url)))};`,
    `import * as worker from ${JSON.stringify(join(checkout, rawConfig.main as string))};`,
    "export default worker.default;",
    ...classes.map((name) => `export const ${name} = withMovedAlarms(worker.${name});`),
  ].join("\n");
}

/** A checkout's Worker on a moved clock. Every call that it makes ends here, so stored URLs need no port. */
export class Gateway {
  runtime!: Runtime;
  /** What went to models and tools, and to the webhook. */
  readonly sent: Sent[] = [];
  readonly notices: Sent[] = [];
  #reply: (body: string) => unknown = () => ({});

  /** The state is in `folder`/state. `clock` holds the variables of clock.js. */
  async start(start: typeof startRuntime, checkout: string, folder: string, clock: Headers): Promise<void> {
    const main = join(folder, "main.js");
    writeFileSync(main, entryPoint(checkout));
    this.runtime = await start({
      main,
      stateDir: join(folder, "state"),
      vars: { WEIR_MASTER_SECRET: SECRETS.master, ...clock },
      outboundService: async (request) => {
        const sent = { url: request.url, headers: Object.fromEntries(request.headers), body: await request.text() };
        const isNotice = new URL(sent.url).hostname === "hooks.example";
        (isNotice ? this.notices : this.sent).push(sent);
        return Response.json(isNotice ? {} : this.#reply(sent.body));
      },
    });
  }

  /** Makes an agent's call, which the upstream answers with `reply`. `sent` is the body that the upstream got. */
  async call(path: string, headers: Headers, body: unknown, reply: (body: string) => unknown = () => ({})) {
    const before = this.sent.length;
    this.#reply = reply;
    const response = await fetch(this.runtime.url + path, {
      method: "POST",
      headers: { "content-type": "application/json", accept: "application/json, text/event-stream", ...headers },
      body: JSON.stringify(body),
    });
    const json: any = await response.json();
    const header = (name: string) => response.headers.get(`x-weir-${name}`);
    return { status: response.status, code: json.error?.code, json, header, sent: this.sent[before]?.body };
  }

  /** Calls a route under /tenants as the operator, and throws unless it succeeds. */
  async admin(method: string, path: string, body?: unknown): Promise<any> {
    const reply = await this.runtime.admin(method, `/tenants/${path}`, body);
    if (!reply.ok) throw new Error(`${method} ${path}: ${JSON.stringify(reply.body)}`);
    return reply.body;
  }
}

export const caller = (key: string, session?: string, subject?: string): Headers => ({
  "x-weir-key": key,
  ...(session && { "x-weir-session": session }),
  ...(subject && { "x-weir-subject": subject }),
});
