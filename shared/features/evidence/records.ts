import type { JsonNode } from "../../base/json/node.ts";
import { embeddedJson } from "../../base/json/parse.ts";
import type { Segment } from "../../read/types.ts";

/** What a result says about one subject, or about nobody that it names. */
export interface ResultRecord {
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

function partOf(node: JsonNode, field: string): Part {
  const parts = childrenOf(node).map((child) => partOf(child, field));
  const own = node.key === field && parts.length === 0 ? textOf(node) || undefined : undefined;
  const subjects = new Set([own, ...parts.map(({ subject }) => subject)].filter((subject) => subject !== undefined));
  return { node, parts, subject: subjects.size > 1 ? SEVERAL : [...subjects][0] };
}

/**
 * Divides a result by the values of `field`. A record is the largest part of it that names one subject, so in
 * `{"count": 2, "rows": [{"patient": {"id": "a"}, "note": …}, {"patient": {"id": "b"}, …}]}` each row is one.
 * `scanned` is what was read of the result, with its findings. Nothing else goes into a record.
 */
export function recordsIn(source: string, scanned: Segment[], field: string | undefined): ResultRecord[] {
  const roots = field === undefined ? [] : jsonIn(source).map((node) => partOf(node, field));
  const subjects = new Set(roots.flatMap(({ subject }) => subject ?? []));
  if (subjects.size <= 1 && !subjects.has(SEVERAL)) {
    const named = scanned.find((segment) => field !== undefined && segment.field === field)?.text;
    return [{ subject: ([...subjects][0] as string | undefined) ?? named, segments: scanned }];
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
  return records.filter(({ segments }) => segments.some(({ isKey }) => !isKey));
}
