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
// One interval less, because the API widens a period to whole intervals.
const REACH_MS = { day: 23 * HOUR_MS, week: 6 * DAY_MS, month: 29 * DAY_MS, quarter: 89 * DAY_MS };
type Period = keyof typeof LABELS;

/** Kept from page to page. */
let lastChosen: Period = "week";

export function usePeriod(): { period: Period; start(): number; picker: VNode } {
  const [period, setPeriod] = useState(lastChosen);
  lastChosen = period;
  const picker = <Choice label="Period" options={LABELS} value={period} onChange={setPeriod} />;
  return { period, start: () => Date.now() - REACH_MS[period], picker };
}

interface Props {
  title: string;
  about: string;
  children(usage: Usage): ComponentChildren;
}

/** A page drawn from the usage figures of a period. */
export function UsagePage({ title, about, children }: Props): VNode {
  const { api } = useScope();
  const { period, start, picker } = usePeriod();
  const interval = period === "day" ? "hour" : "day";
  const usage = useLoad(() => api.get<Usage>("/usage", { from: start(), interval }), [period]);
  const empty = (
    <Empty title="No calls in this period">
      Point an agent's base URL at Weir, or run <code>weir demo</code> to fill a local instance with examples.
    </Empty>
  );
  return (
    <>
      <PageHead title={title} about={about}>
        {picker}
      </PageHead>
      <Loaded from={usage}>{(data) => (data.calls > 0 ? children(data) : empty)}</Loaded>
    </>
  );
}
