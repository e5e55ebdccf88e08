import type { JsonNode } from "../../base/json/node.ts";
import { embeddedJson } from "../../base/json/parse.ts";
import type { Segment } from "../../read/types.ts";
import { stretchesIn } from "./text-records.ts";

/** What a result says about one subject, or about nobody that it names. */
interface ResultRecord {
  subject?: string;
  segments: Segment[];
}

/** What a node holds: its members, or the JSON in its text, whole or a line at a time. */
function childrenOf(node: JsonNode): readonly JsonNode[] {
  return node.kind === "string" ? jsonIn(node.string as string) : node.children;
}

function jsonIn(text: string): JsonNode[] {
  const whole = embeddedJson(text);
  if (whole || !/^\s*\{.*\}\s*\n\s*\{/.test(text.slice(0, 100_000))) return whole ? [whole] : [];
  return text.split("\n").flatMap((line) => embeddedJson(line) ?? []);
}

interface Part {
  node: JsonNode;
  parts: Part[];
  /** The one subject that it names, or `SEVERAL`. */
  subject?: string | typeof SEVERAL;
}

const SEVERAL = Symbol("several");

const textOf = (node: JsonNode): string | undefined => node.string ?? (node.kind === "number" ? node.raw : undefined);

function partWith(node: JsonNode, parts: Part[], own: string | undefined): Part {
  const subjects = new Set([own, ...parts.map(({ subject }) => subject)].filter((subject) => subject !== undefined));
  return { node, parts, subject: subjects.size > 1 ? SEVERAL : [...subjects][0] };
}

function partOf(node: JsonNode, field: string): Part {
  const parts = childrenOf(node).map((child) => partOf(child, field));
  return partWith(node, parts, node.key === field && parts.length === 0 ? textOf(node) || undefined : undefined);
}

const columnIn = ({ kind, children }: JsonNode, field: string): number =>
  kind === "array" ? children.findIndex((name) => (name.string ?? name.get("name")?.string) === field) : -1;

/** The same for rows that are lists, under a list of the columns' names: `{"columns": ["patient", …], "rows": [["a", …]]}`. */
function tablePartOf(node: JsonNode, field: string, column = -1, isRow = false): Part {
  const children = childrenOf(node);
  const header = children.find((child) => columnIn(child, field) >= 0);
  const inner = isRow ? -1 : header ? columnIn(header, field) : column;
  const parts = children.map((child): Part => {
    if (child === header) return { node: child, parts: [] };
    return tablePartOf(child, field, inner, inner >= 0 && node.kind === "array" && child.kind === "array");
  });
  return partWith(node, parts, (isRow && children[column] && textOf(children[column])) || undefined);
}

/** Cuts a segment into consecutive pieces, each with its findings. */
function cutterOf({ text, findings, field }: Segment): (end: number, as?: Partial<Segment>) => Segment[] {
  let [start, next] = [0, 0];
  return (end, as) => {
    const piece: Segment = { text: text.slice(start, end), field, findings: [], ...as };
    while (findings[next]?.end <= start) next++;
    for (let at = next; findings[at]?.start < end; at++) {
      const [from, to] = [Math.max(start, findings[at].start), Math.min(end, findings[at].end)];
      piece.findings.push({ ...findings[at], start: from - start, end: to - start });
    }
    start = end;
    return /[\p{L}\p{N}]/u.test(piece.text) ? [piece] : [];
  };
}

const hasValues = ({ segments }: ResultRecord): boolean => segments.some(({ isKey }) => !isKey);

/** The records in a result's texts, such as the rows of a CSV table. */
function textRecordsIn(scanned: Segment[], field: string): ResultRecord[] {
  const rest: Segment[] = [];
  const records: ResultRecord[] = [];
  for (const segment of scanned) {
    const cutAt = cutterOf(segment);
    for (const { start, end, key, id } of segment.isKey ? [] : stretchesIn(segment.text, field)) {
      rest.push(...cutAt(start));
      const head = key ? [...cutAt(key.start), ...cutAt(key.end, { isKey: true })] : [];
      if (!id) continue;
      const segments = [...head, ...cutAt(id.start), ...cutAt(id.end, { field }), ...cutAt(end)];
      records.push({ subject: segment.text.slice(id.start, id.end), segments });
    }
    rest.push(...cutAt(segment.text.length, { isKey: segment.isKey }));
  }
  return records.length === 0 ? [{ segments: scanned }] : [{ segments: rest }, ...records].filter(hasValues);
}

/**
 * Divides a result by the values of `field`. A record is the largest part of it that names one subject, so in
 * `{"count": 2, "rows": [{"patient": {"id": "a"}, "note": …}, {"patient": {"id": "b"}, …}]}` each row is one.
 * `scanned` is what was read of the result, with its findings. Nothing else goes into a record.
 */
export function recordsIn(source: string, scanned: Segment[], field: string | undefined): ResultRecord[] {
  if (field === undefined) return [{ segments: scanned }];
  const nodes = jsonIn(source);
  let roots = nodes.map((node) => partOf(node, field));
  if (roots.every(({ subject }) => subject === undefined)) roots = nodes.map((node) => tablePartOf(node, field));
  const subjects = new Set(roots.flatMap(({ subject }) => subject ?? []));
  if (subjects.size <= 1 && !subjects.has(SEVERAL)) {
    const subject = ([...subjects][0] as string | undefined) ?? scanned.find((each) => each.field === field)?.text;
    return subject === undefined ? textRecordsIn(scanned, field) : [{ subject, segments: scanned }];
  }

  const nameOf = (text: string, isKey: boolean | undefined): string => `${isKey === true} ${text}`;
  const read = new Map<string, Segment>();
  for (const segment of scanned) {
    const name = nameOf(segment.text, segment.isKey);
    if (!read.get(name)?.findings.length) read.set(name, segment);
  }
  // JSON lines are read as one text, and their fields were not.
  const isAllText = scanned.some(({ text }) => text.includes("\n") && jsonIn(text).length > 1);
  const segmentOf = (text: string | undefined, isKey?: true): Segment | undefined =>
    text === undefined
      ? undefined
      : (read.get(nameOf(text, isKey)) ?? (isAllText ? { text, isKey, findings: [] } : undefined));

  const records: ResultRecord[] = [{ segments: [] }];
  const gather = ({ node, parts, subject }: Part, outer: ResultRecord, isDivided: boolean): void => {
    const stated = subject === SEVERAL ? parts.find((part) => part.node.key === field)?.subject : subject;
    const opens = isDivided && typeof stated === "string" && stated !== outer.subject;
    const record = opens ? { subject: stated, segments: [] } : outer;
    if (opens) records.push(record);
    const own = [segmentOf(node.key, true), parts.length === 0 ? segmentOf(textOf(node)) : undefined];
    for (const segment of own) if (segment) record.segments.push(segment);
    for (const part of parts) gather(part, record, subject === SEVERAL);
  };
  for (const root of roots) gather(root, records[0], true);
  return records.filter(hasValues);
}
