import type { JsonNode } from "../base/json/node.ts";
import { isHeading } from "../detect/records/header.ts";
import { roleOf } from "../detect/records/key-roles.ts";

/** The header of a table in JSON whose rows are lists. */
export interface ColumnNames {
  /** Its key or index. */
  header: string | number;
  names: readonly string[];
}

const MOST_COLUMNS = 1024;
const MOST_MEMBERS = 24;
const NAME_KEY = /^(?:(?:column|field)_?)?name$/i;

/** `"notes"`, `{"name": "notes", "type": "text"}`, or a cursor's `["notes", null, …]`. */
const describedName = ({ kind, string, children }: JsonNode): string | undefined =>
  kind === "object" ? children.find(({ key = "" }) => NAME_KEY.test(key))?.string : (string ?? children[0]?.string);

function namesIn(header: JsonNode, nameOf: (column: JsonNode) => string | undefined): ColumnNames | undefined {
  if (header.kind !== "array" || header.children.length === 0 || header.children.length > MOST_COLUMNS)
    return undefined;
  const names = header.children.map(nameOf);
  return names.every((name): name is string => name !== undefined && isHeading(name))
    ? { header: header.key ?? 0, names }
    : undefined;
}

/** Of `{"columns": ["id", "notes"], "rows": [[7, "…"]]}`, or of `[["id", "notes"], [7, "…"]]`. */
export function columnNamesOf({ kind, children }: JsonNode): ColumnNames | undefined {
  if (children.length < 2) return undefined;
  if (kind === "array") return namesIn(children[0], ({ string }) => string);
  for (const member of children.slice(0, MOST_MEMBERS)) {
    const columns = roleOf(member.key) === "header" ? namesIn(member, describedName) : undefined;
    if (columns) return columns;
  }
  return undefined;
}
