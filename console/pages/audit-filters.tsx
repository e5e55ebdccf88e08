import type { VNode } from "preact";
import type { AuditQuery } from "../../shared/api/audit.ts";
import type { Verdict } from "../../shared/features/audit/record.ts";
import { Field, optionsOf, submitted } from "../ui/form.tsx";

const OF_CHANGES = { key: "Key id", request: "Request id" };
const OF_CALLS = {
  value: "Value",
  session: "Session id",
  subject: "Subject id",
  ...OF_CHANGES,
  upstream: "Upstream",
  purpose: "Purpose",
  trace: "Trace id",
  valueRef: "Value ref",
  sessionRef: "Session ref",
  subjectRef: "Subject ref",
};

const VERDICTS: Record<Verdict | "", string> = {
  "": "Any",
  allowed: "Allowed",
  degraded: "Degraded",
  blocked: "Blocked",
  budget_exceeded: "Budget exceeded",
  approval_required: "Approval required",
  evidence_discordance: "Evidence discordance",
  refused: "Refused",
};

/** The filter that a link carries, like `?subjectRef=…`. */
export const linkedFilter = (query: URLSearchParams): AuditQuery =>
  Object.fromEntries([...query].filter(([name]) => Object.hasOwn(OF_CALLS, name)).slice(0, 1));

const timeOf = (local?: string): number | undefined => (local ? Date.parse(local) : undefined);

interface Props {
  ofCalls: boolean;
  initial: AuditQuery;
  onSearch(query: AuditQuery): void;
}

export function AuditFilters({ ofCalls, initial, onSearch }: Props): VNode {
  const [[initialField, initialText] = []] = Object.entries(initial);
  const fields: Record<string, string> = ofCalls ? OF_CALLS : OF_CHANGES;
  const search = submitted(({ field = "", text, verdict, from, to }) =>
    onSearch({ [field]: text, verdict: verdict as Verdict, from: timeOf(from), to: timeOf(to) }),
  );
  return (
    <form class="filters" onSubmit={search}>
      <Field label="Search by">
        {/* The linked field comes first, and so is the one chosen. */}
        <select name="field">{optionsOf(initialField ? { [initialField]: "", ...fields } : fields)}</select>
      </Field>
      <Field label="Exact text">
        <input name="text" type="search" autocomplete="off" defaultValue={initialText as string | undefined} />
      </Field>
      {ofCalls && (
        <Field label="Verdict">
          <select name="verdict">{optionsOf(VERDICTS)}</select>
        </Field>
      )}
      <Field label="From">
        <input name="from" type="datetime-local" />
      </Field>
      <Field label="Until">
        <input name="to" type="datetime-local" />
      </Field>
      <button type="submit" class="primary">
        Search
      </button>
    </form>
  );
}
