import type { Route } from "./route.ts";

/** The upstream's address as this caller reaches it. A proxy in front of Weir says what the caller asked for. */
export function gatewayBase({ url, headers }: Request, { name }: Route): string {
  const { protocol, host } = new URL(url);
  const scheme = /^https?(?=,|$)/.exec(headers.get("x-forwarded-proto") ?? "")?.[0] ?? protocol.slice(0, -1);
  return `${scheme}://${/^[\w.:[\]-]+(?=,|$)/.exec(headers.get("x-forwarded-host") ?? "")?.[0] ?? host}/${name}`;
}
