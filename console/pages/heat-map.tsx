import type { VNode } from "preact";
import type { UsageTotal } from "../../shared/features/audit/usage-schema.ts";
import { counted, number, sum } from "../format.ts";

const SHADES = 5;

/** `totals` come costliest first, and so do the rows and columns. */
export function HeatMap({ totals }: { totals: UsageTotal[] }): VNode {
  const cells = totals.map(({ labels: { upstream = "others", type = "others" }, ...sums }) => ({
    upstream,
    type,
    ...sums,
  }));
  if (cells.length === 0) return <p class="muted">No values were sent in this period.</p>;
  const rows = Map.groupBy(cells, ({ upstream }) => upstream);
  const types = [...new Set(cells.map(({ type }) => type))];
  const largest = Math.max(...cells.map(({ cost }) => cost));

  function cell(type: string, row: typeof cells): VNode {
    const found = row.find((other) => other.type === type);
    if (!found) return <td key={type} />;
    // By the square root, so that one large cost does not wash out the rest.
    const shade = found.cost > 0 ? Math.ceil(SHADES * Math.sqrt(found.cost / largest)) : 0;
    return (
      <td key={type} class={`shade-${shade}`}>
        {number(found.cost)}
        <small>{counted(found.count, "value")}</small>
      </td>
    );
  }

  return (
    <div class="heat-map">
      <table aria-label="Cost by destination and type">
        <thead>
          <tr>
            <td />
            {[...types, "Total"].map((type) => (
              <th key={type} scope="col">
                {type}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...rows].map(([upstream, row]) => (
            <tr key={upstream}>
              <th scope="row">{upstream}</th>
              {types.map((type) => cell(type, row))}
              <td class="total">{number(sum(row.map(({ cost }) => cost)))}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
