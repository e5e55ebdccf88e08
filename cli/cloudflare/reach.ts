import { isIP } from "node:net";
import { hostsOf } from "../../shared/policy/hosts.ts";
import type { Policy } from "../../shared/policy/schema.ts";

/** A name with no dot, or under a domain that only private networks resolve. */
const PRIVATE_NAME = /^[^.]+$|\.(?:localhost|local|internal|lan|home\.arpa)$/;

/** What to tell the owner of a policy with addresses that a Worker cannot call: private names, and any bare IP address. */
export function outOfReach(policy: Policy): string | undefined {
  const places = hostsOf(policy).filter(({ host }) => {
    const name = host.slice(0, host.lastIndexOf(":"));
    return isIP(name) || PRIVATE_NAME.test(name);
  });
  if (places.length === 0) return undefined;
  const listed = places.map(({ path, host }) => `${path} (${host})`).join(", ");
  const fix = "Give each a public host name, for example by Cloudflare Tunnel, or use weir serve inside that network.";
  return `A Worker on Cloudflare cannot reach ${listed}. ${fix}`;
}
