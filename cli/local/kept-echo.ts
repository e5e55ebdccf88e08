import { randomInt } from "node:crypto";
import type { StoredPolicy } from "../../shared/api/policies.ts";
import type { PolicySource } from "../../shared/policy/schema.ts";
import type { Admin } from "../admin/admin.ts";
import { warn } from "../output.ts";
import { startEcho } from "./echo.ts";
import type { StateFolder } from "./state-folder.ts";

const ECHO_FILE = "echo.json";
/** Below the ports that a system hands out by itself, so that it is likely to be free next time. */
const PORTS = [20_000, 32_000] as const;

export interface KeptEcho {
  /** A policy with the upstream `echo`, unless it has one of its own. */
  addTo(source: unknown): PolicySource;
  /** Points the live policy at the echo, if that could not have its port again. */
  follow(tenant: Admin): Promise<void>;
}

/** Every stored version of the demo's policy holds the echo's address, so it is the same in every run. */
export async function startKeptEcho(folder: StateFolder): Promise<KeptEcho> {
  const last = folder.read<{ url: string }>(ECHO_FILE)?.url;
  const url = await startEcho(last ? Number(new URL(last).port) : randomInt(...PORTS));
  return {
    addTo(source) {
      const policy = source as PolicySource;
      return { ...policy, upstreams: { echo: { protocol: "openai", url }, ...policy.upstreams } };
    },
    async follow(tenant) {
      const policy = (await tenant.call<StoredPolicy>("GET", "/policy")).policy as PolicySource;
      const echo = policy.upstreams?.echo;
      if (echo && echo.url === last && last !== url) {
        await tenant.call("POST", "/policy", {
          policy: { ...policy, upstreams: { ...policy.upstreams, echo: { ...echo, url } } },
        });
        warn(`The echo's port was in use, so it is now at ${url}. Earlier versions of the policy still name ${last}.`);
      }
      folder.write(ECHO_FILE, { url });
    },
  };
}
