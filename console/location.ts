import { useEffect, useState } from "preact/hooks";
import { queryString } from "../shared/api/query.ts";

/** Where the reader is: `#/tenant/page/item?query`. Only ids and refs go here, never a value that was searched for. */
export interface Place {
  tenant?: string;
  page?: string;
  item?: string;
  query: URLSearchParams;
  /** Counts the moves. A page may change its own address, so that the next one can be the same as the last. */
  visit: number;
}

/** A tenant's id has no `~`. */
export const ALL_TENANTS = "~";

export const linkTo = (steps: (string | number)[], query: Record<string, string> = {}): string =>
  `#/${steps.join("/")}${queryString(query)}`;

export function usePlace(): Place {
  const [[hash, visit], setHash] = useState([location.hash, 0] as [string, number]);
  useEffect(() => {
    const follow = (): void => setHash(([, last]) => [location.hash, last + 1]);
    if (location.hash !== hash) follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  const [steps, query] = hash.split("?");
  const [tenant, page, item] = steps.match(/[\w~-]+/g) ?? [];
  return { tenant, page, item, query: new URLSearchParams(query), visit };
}
