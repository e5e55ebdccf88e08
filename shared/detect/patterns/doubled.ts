/** A copy of a table with twice the room. */
export function doubled<Table extends Int16Array | Uint16Array | Int32Array>(table: Table): Table {
  const grown = new (table.constructor as new (length: number) => Table)(table.length * 2);
  grown.set(table);
  return grown;
}
