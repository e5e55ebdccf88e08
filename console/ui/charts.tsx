import type { TargetedKeyboardEvent, VNode } from "preact";
import { useState } from "preact/hooks";
import { number, sum } from "../format.ts";

export interface Series {
  name: string;
  tone: "accent" | "second" | "warn" | "bad" | "grey" | "edge";
}

export interface Bar {
  /** On the axis. */
  tick: string;
  /** In the readout. */
  label: string;
  /** One for each series. */
  values: number[];
}

const MAX_TICKS = 7;
const STEPS = new Map([
  ["ArrowLeft", -1],
  ["ArrowRight", 1],
]);

const share = (part: number, whole: number): string => `${whole > 0 ? (100 * part) / whole : 0}%`;

/** A round top for the axis, whose half is whole too. */
function axisTop(largest: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(largest, 1)));
  return ([2, 4, 6, 8, 10].find((step) => step * unit >= largest) ?? 10) * unit;
}

/** Stacked columns. The pointer or the arrow keys pick one, and the legend then gives its figures. */
export function Columns({ label, series, bars }: { label: string; series: Series[]; bars: Bar[] }): VNode {
  const [picked, pick] = useState<number>();
  const top = axisTop(Math.max(...bars.map(({ values }) => sum(values))));
  const tickEvery = Math.ceil(bars.length / MAX_TICKS);
  const last = bars.length - 1;
  const bar = picked === undefined ? undefined : bars[picked];
  const figures = series.map((_, index) => bar?.values[index] ?? sum(bars.map(({ values }) => values[index])));

  function step(event: TargetedKeyboardEvent<HTMLElement>): void {
    const by = STEPS.get(event.key);
    if (by === undefined) return;
    event.preventDefault();
    pick(Math.min(last, Math.max(0, (picked ?? last) + by)));
  }

  return (
    <figure class="chart">
      <figcaption>
        {series.map(({ name, tone }, index) => (
          <span key={name}>
            <i class={`swatch ${tone}`} /> {name} <b>{number(figures[index])}</b>
          </span>
        ))}
        <span class="muted when">{bar?.label ?? "In all"}</span>
      </figcaption>
      <div class="axis" aria-hidden="true">
        {[top, top / 2, 0].map((value) => (
          <span key={value}>{number(value)}</span>
        ))}
      </div>
      <div
        class="plot"
        role="slider"
        tabIndex={0}
        aria-label={label}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={picked ?? last}
        aria-valuetext={[bar?.label, ...series.map(({ name }, index) => `${name} ${figures[index]}`)].join(", ")}
        onKeyDown={step}
        onFocus={() => pick(picked ?? last)}
        onBlur={() => pick(undefined)}
        onPointerLeave={() => pick(undefined)}
      >
        {bars.map(({ tick, label, values }, at) => (
          <div key={label} class={at === picked ? "bar picked" : "bar"} onPointerEnter={() => pick(at)}>
            {values.map(
              (value, index) =>
                value > 0 && (
                  <i key={series[index].name} class={series[index].tone} style={{ height: share(value, top) }} />
                ),
            )}
            {(last - at) % tickEvery === 0 && <span class="tick">{tick}</span>}
          </div>
        ))}
      </div>
    </figure>
  );
}

export const Meter = ({ value, of, tone = "accent" }: { value: number; of: number; tone?: Series["tone"] }): VNode => (
  <span class="meter" aria-hidden="true">
    <i class={tone} style={{ width: share(Math.min(value, of), of) }} />
  </span>
);

const MAX_RANKED = 8;

export function Ranking({ of }: { of: [name: string, value: number][] }): VNode {
  const top = of.filter(([, value]) => value > 0).sort((a, b) => b[1] - a[1]);
  if (top.length === 0) return <p class="muted">None.</p>;
  const shown = top.slice(0, MAX_RANKED);
  const rest = top.slice(MAX_RANKED);
  if (rest.length > 0) shown.push([`${rest.length} more`, sum(rest.map(([, value]) => value))]);
  const largest = Math.max(...shown.map(([, value]) => value));
  return (
    <ol class="ranking">
      {shown.map(([name, value]) => (
        <li key={name}>
          <span class="clip" title={name}>
            {name}
          </span>
          <Meter value={value} of={largest} />
          <span class="number">{number(value)}</span>
        </li>
      ))}
    </ol>
  );
}
