import TOP_LEVEL_DOMAINS from "tlds" with { type: "json" };

/** Endings that are far more often a file's or a property's than a host's. */
const NOT_A_DOMAIN =
  `c[cs]|cpp|css|csv|conf|docx?|env|exe|git|go|gz|html?|java|jpe?g|json|[cm]?[jt]sx?|lock|log|md|pdf|php
  |png|py|rb|rs|sh|sql|svg|toml|txt|xlsx?|xml|ya?ml|zip|name|data|id`.replace(/\s/g, "");

/** A host that is written without a scheme, as the source of a pattern that ignores case. */
export const BARE_HOST = `(?:(?:[a-z\\d-]{1,63}\\.){1,8}(?!(?:${NOT_A_DOMAIN})\\b)[a-z]{2,24}|(?:\\d{1,3}\\.){3}\\d{1,3})`;

/** The host that a browser would go to, without `www.`. Nothing for an authority that is not one. */
export function hostOf(authority: string): string | undefined {
  try {
    return new URL(`https://${authority}`).hostname.replace(/^www\.|\.$/g, "");
  } catch {
    return undefined;
  }
}

/** `*.example.com` stands for every host below it. */
export const isListed = (host: string, listed: readonly string[]): boolean =>
  listed.some((entry) => (entry.startsWith("*.") ? host.endsWith(entry.slice(1)) : host === entry));

export const isLoopback = (host: string): boolean => /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(host);

const ENDINGS: ReadonlySet<string> = new Set(TOP_LEVEL_DOMAINS);

/** Whether a stranger could own this host. `user.profile` and `invoices.old` only look like one. */
export const isRegistrable = (host: string): boolean =>
  /\d$|\.example$/.test(host) || ENDINGS.has(host.slice(host.lastIndexOf(".") + 1));
