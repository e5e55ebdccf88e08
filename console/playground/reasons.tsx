import type { VNode } from "preact";
import type { Reason, TrialResult } from "../../shared/api/playground.ts";
import { number, percent, words } from "../format.ts";
import { Badge } from "../ui/parts.tsx";
import { Empty } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";

/** What was found in the answer has no text. */
type Row = Omit<Reason, "text"> & { text?: string };

function explain({ text, confidence, checksum, cues = [], field, public: isPublic }: Row): string {
  if (text === undefined) return "";
  const clues = [
    confidence === undefined
      ? "known from elsewhere in the call"
      : `${percent(Math.round(confidence * 100) / 100)} confidence`,
    isPublic && "a public figure",
    checksum && "passes its check",
    cues.length > 0 && `near “${cues.join("”, “")}”`,
    field && field !== "content" && field !== "text" && `in ${field}`,
  ];
  return clues.filter(Boolean).join(", ");
}

const Value = ({ text }: Row): VNode =>
  text === undefined ? (
    <span class="muted">In the answer</span>
  ) : (
    <span class="tags mono">
      <mark class="value">{text}</mark>
    </span>
  );

export function Reasons({ result, onPass }: { result: TrialResult; onPass?(text: string): void }): VNode {
  const inAnswer = result.findings.filter(({ direction }) => direction === "reply");
  const rows: Row[] = [...result.reasons, ...inAnswer.map((row): Row => ({ ...row, fate: "received" }))];
  if (rows.length === 0) {
    return <Empty title="Nothing was found">Under this policy the text holds no personal data and no secret.</Empty>;
  }
  const pass = ({ text, action, rule }: Row): VNode | false =>
    text !== undefined &&
    action !== "none" &&
    rule !== "credential" &&
    onPass !== undefined && (
      <button type="button" class="quiet" title="Adds it to what the draft allows" onClick={() => onPass(text)}>
        Let pass
      </button>
    );
  const columns: Column<Row>[] = [
    ["Value", (row) => <Value {...row} />],
    ["Type", ({ type }) => type],
    [
      "Why",
      (row) => (
        <>
          <code>{row.rule}</code> <span class="muted">{explain(row)}</span>
        </>
      ),
    ],
    [result.observed ? "If enforced" : "Action", ({ action }) => words(action)],
    ["Fate", ({ fate }) => <Badge of={fate} />],
    ["Cost", ({ cost }) => number(cost), "number"],
    ["Let pass", pass, "actions"],
  ];
  return <Table label="Reasons" rows={rows} columns={columns} />;
}
