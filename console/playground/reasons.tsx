import type { VNode } from "preact";
import type { TrialResult } from "../../shared/api/playground.ts";
import { number, percent, words } from "../format.ts";
import { Empty } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";

type Reason = TrialResult["reasons"][number];
type Row = Omit<TrialResult["findings"][number], "field" | "count"> & { reasons: Reason[] };

const distinct = (texts: string[]): string[] => [...new Set(texts)];

function explain({ confidence = 1, checksum, cues = [], field, public: isPublic }: Reason): string {
  const clues = [
    `${percent(Math.round(confidence * 100) / 100)} confidence`,
    isPublic && "a public figure",
    checksum && "passes its check",
    cues.length > 0 && `near “${cues.join("”, “")}”`,
    field && `in ${field}`,
  ];
  return clues.filter(Boolean).join(", ");
}

/** One row for each rule and action, with what the rule saw. What was seen and let be comes last. */
function rowsOf({ findings, reasons }: TrialResult): Row[] {
  const seen = Map.groupBy(reasons, ({ type, rule }) => `${type} ${rule}`);
  const rows = new Map<string, Row>();
  for (const { direction, type, rule, action, cost } of findings) {
    const key = `${direction} ${type} ${rule} ${action}`;
    const why = (direction === "request" && seen.get(`${type} ${rule}`)) || [];
    rows.set(key, { direction, type, rule, action, cost: cost + (rows.get(key)?.cost ?? 0), reasons: why });
  }
  const acted = [...rows.values()];
  const passed = [...seen.values()]
    .filter((why) => !acted.some((row) => row.reasons === why))
    .map((why): Row => ({ ...why[0], direction: "request", action: "none", cost: 0, reasons: why }));
  return [...acted, ...passed];
}

function Values({ row: { reasons, direction } }: { row: Row }): VNode {
  if (reasons.length === 0) return <span class="muted">In the {direction}</span>;
  return (
    <span class="tags mono">
      {distinct(reasons.map(({ text }) => text)).map((text) => (
        <mark key={text} class="value">
          {text}
        </mark>
      ))}
    </span>
  );
}

const COLUMNS: Column<Row>[] = [
  ["Value", (row) => <Values row={row} />],
  ["Type", ({ type }) => type],
  ["Rule", ({ rule }) => <code>{rule}</code>],
  ["Why", ({ reasons }) => <span class="muted">{distinct(reasons.map(explain)).join("; ")}</span>],
  ["Action", ({ action }) => words(action)],
  ["Cost", ({ cost }) => number(cost), "number"],
];

export function Reasons({ result }: { result: TrialResult }): VNode {
  const rows = rowsOf(result);
  if (rows.length > 0) return <Table label="Reasons" rows={rows} columns={COLUMNS} />;
  return <Empty title="Nothing was found">Under this policy the text holds no personal data and no secret.</Empty>;
}
