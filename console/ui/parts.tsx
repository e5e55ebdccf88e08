import type { ComponentChildren, VNode } from "preact";
import { moment, number, words } from "../format.ts";
import { useScope } from "../scope.ts";

interface Titled {
  title: ComponentChildren;
  about?: ComponentChildren;
  children?: ComponentChildren;
}

/** Its children are the page's own controls. */
export const PageHead = ({ title, about, children }: Titled): VNode => (
  <header class="page-head">
    <div>
      <h1>{title}</h1>
      <p class="muted">{about}</p>
    </div>
    <div class="row">{children}</div>
  </header>
);

export const Card = ({ title, about, children }: Titled): VNode => (
  <section class="card stack">
    <header>
      <h2>{title}</h2>
      {about && <p class="muted small">{about}</p>}
    </header>
    {children}
  </section>
);

export const Stats = ({ of }: { of: [label: string, value: ComponentChildren, note?: string][] }): VNode => (
  <dl class="stats">
    {of.map(([label, value, note]) => (
      <div key={label}>
        <dt>{label}</dt>
        <dd>
          {value}
          {note && <small>{note}</small>}
        </dd>
      </div>
    ))}
  </dl>
);

/** Leaves out what has no value. */
export const Facts = ({ of }: { of: Record<string, ComponentChildren> }): VNode => (
  <dl class="facts">
    {Object.entries(of)
      .filter(([, value]) => value !== undefined && value !== "")
      .map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
  </dl>
);

const TONES = {
  good: ["allowed", "open", "granted", "live", "hidden"],
  warn: ["degraded", "frozen", "pending", "approval_required", "observed", "disclosed"],
  bad: ["blocked", "budget_exceeded", "evidence_discordance", "refused", "denied", "withdrawn"],
};

export function Badge({ of }: { of: string }): VNode {
  const [tone = ""] = Object.entries(TONES).find(([, codes]) => codes.includes(of)) ?? [];
  return <span class={`badge ${tone}`}>{words(of)}</span>;
}

export const Time = ({ at }: { at: number }): VNode => <time dateTime={new Date(at).toISOString()}>{moment(at)}</time>;

export const Tags = ({ counts }: { counts: [name: string, count?: number][] }): VNode => (
  <span class="tags">
    {counts.length === 0 && <span class="muted">–</span>}
    {counts.map(([name, count = 1]) => (
      <span key={name} class="tag">
        {name}
        {count > 1 && <span class="muted"> ×{number(count)}</span>}
      </span>
    ))}
  </span>
);

const SHORT_REF_CHARS = 10;

/** A session's or subject's ref leads to its page, and a value's to the records that hold it. */
export function RefLink({ kind, to }: { kind: "session" | "subject" | "value"; to: string }): VNode {
  const { link } = useScope();
  return (
    <a class="mono ref" title={to} href={kind === "value" ? link(["audit"], { valueRef: to }) : link([`${kind}s`, to])}>
      {to.slice(0, SHORT_REF_CHARS)}
    </a>
  );
}
