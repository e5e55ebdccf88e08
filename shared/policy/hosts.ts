import type { Policy } from "./schema.ts";

export interface NamedHost {
  /** Where the policy names it. */
  path: string;
  /** With its port, always. */
  host: string;
}

/** Every address that a policy makes Weir call. A new setting that holds a URL belongs here. */
export function hostsOf(policy: Policy): NamedHost[] {
  const upstreams = Object.entries(policy.upstreams).map(([name, { url }]) => hostOf(`$.upstreams.${name}.url`, url));
  const own = Object.entries({ "$.webhook.url": policy.webhook, "$.audit.collector.url": policy.audit.collector });
  return [...upstreams, ...own.flatMap(([path, target]) => (target ? hostOf(path, target.url) : []))];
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
