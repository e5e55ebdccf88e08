import type { ComponentChildren, VNode } from "preact";

export type Column<Row> = [title: string, cell: (row: Row) => ComponentChildren, look?: "number" | "actions"];

interface Props<Row> {
  label: string;
  rows: Row[];
  columns: Column<Row>[];
  /** Needed where a row holds state, like an open dialog. */
  keyOf?(row: Row): string | number;
}

/** On a narrow screen each row becomes a card, whose cells are labelled from `data-title`. */
export const Table = <Row,>({ label, rows, columns, keyOf }: Props<Row>): VNode => (
  <div class="table">
    <table aria-label={label}>
      <thead>
        <tr>
          {columns.map(([title, , look]) => (
            <th key={title} scope="col" class={look}>
              <span class={look === "actions" ? "unseen" : undefined}>{title}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={keyOf?.(row) ?? index}>
            {columns.map(([title, cell, look]) => (
              <td key={title} class={look} data-title={title}>
                <div>{cell(row) ?? <span class="muted">–</span>}</div>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  </div>
);
