import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Usage } from "../../shared/features/audit/usage-schema.ts";
import { useLoad } from "../load.ts";
import { useScope } from "../scope.ts";
import { Choice } from "../ui/form.tsx";
import { PageHead } from "../ui/parts.tsx";
import { Empty, Loaded } from "../ui/states.tsx";

export const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

const LABELS = { day: "24 hours", week: "7 days", month: "30 days", quarter: "90 days" };
/** How far back each reaches, before it is widened to a whole hour or day. Today is one of a period's days. */
const REACH_MS = { day: DAY_MS, week: 6 * DAY_MS, month: 29 * DAY_MS, quarter: 89 * DAY_MS };
const START = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
type Period = keyof typeof LABELS;

/** Kept from page to page. */
let lastChosen: Period = "week";

export function usePeriod(): { period: Period; start(): number; since: string; picker: VNode } {
  const [period, setPeriod] = useState(lastChosen);
  lastChosen = period;
  const picker = <Choice label="Period" options={LABELS} value={period} onChange={setPeriod} />;
  const step = period === "day" ? HOUR_MS : DAY_MS;
  const start = (): number => Math.floor((Date.now() - REACH_MS[period]) / step) * step;
  return { period, start, since: `since ${START.format(start())}`, picker };
}

interface Props {
  title: string;
  about: string;
  children(usage: Usage): ComponentChildren;
}

/** A page drawn from the usage figures of a period. */
export function UsagePage({ title, about, children }: Props): VNode {
  const { api } = useScope();
  const { period, start, since, picker } = usePeriod();
  const interval = period === "day" ? "hour" : "day";
  const usage = useLoad(() => api.get<Usage>("/usage", { from: start(), interval }), [period]);
  const empty = (
    <Empty title="No calls in this period">
      Point an agent's base URL at Weir, or run <code>weir demo</code> to fill a local instance with examples.
    </Empty>
  );
  return (
    <>
      <PageHead title={title} about={`${about}, ${since}.`}>
        {picker}
      </PageHead>
      <Loaded from={usage}>{(data) => (data.calls > 0 ? children(data) : empty)}</Loaded>
    </>
  );
}
