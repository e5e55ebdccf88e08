import type { Policy } from "../../../shared/policy/schema.ts";

export interface NamedHost {
  /** Where the policy names it. */
  path: string;
  /** With its port, always. */
  host: string;
}

/** Every address that a policy makes Weir call. A new setting that holds a URL belongs here. */
export function hostsOf(policy: Policy): NamedHost[] {
  const upstreams = Object.entries(policy.upstreams).map(([name, { url }]) => hostOf(`$.upstreams.${name}.url`, url));
  return policy.webhook ? [...upstreams, hostOf("$.webhook.url", policy.webhook.url)] : upstreams;
}

export function hostOf(path: string, url: string): NamedHost {
  const { hostname, port, protocol } = new URL(url);
  return { path, host: `${hostname}:${port || (protocol === "https:" ? 443 : 80)}` };
}

/** A pattern with no port covers every port; `*.example.com` covers names under it, but not example.com. */
export function isAllowed(host: string, patterns: readonly string[]): boolean {
  const forms = [host, host.slice(0, host.lastIndexOf(":"))];
  return patterns.some((pattern) =>
    forms.some((form) => (pattern.startsWith("*.") ? form.endsWith(pattern.slice(1)) : form === pattern)),
  );
}
