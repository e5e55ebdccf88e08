type NumberTable = Int16Array | Uint16Array | Int32Array | Float64Array;

/** A copy of a table with more room. */
export function resized<Table extends NumberTable>(table: Table, length: number): Table {
  const grown = new (table.constructor as new (length: number) => Table)(length);
  grown.set(table);
  return grown;
}

export const doubled = <Table extends NumberTable>(table: Table): Table => resized(table, table.length * 2);
