/** Reads a table whose keys a tenant or a caller chose, so `constructor` is just a name. */
export const entryOf = <T>(table: Readonly<Record<string, T>> | undefined, key: string | undefined): T | undefined =>
  table && key !== undefined && Object.hasOwn(table, key) ? table[key] : undefined;
