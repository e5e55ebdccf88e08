export type Query = Record<string, string | number | undefined>;

/** What follows a route's path. Fields with no value are left out. */
export function queryString(query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return given.length > 0 ? `?${new URLSearchParams(given as [string, string][])}` : "";
}
