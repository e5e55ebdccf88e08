import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { AuditQuery } from "../../shared/api/audit.ts";
import { RESULTS, type Result } from "../../shared/features/audit/record.ts";
import { words } from "../format.ts";
import { useScope } from "../scope.ts";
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

const RESULT_LABELS = { "": "Any", ...Object.fromEntries(RESULTS.map((result) => [result, words(result)])) };

/** By the id of their place in the browser's history, which must not itself hold a value that was searched for. */
const searches = new Map<string, AuditQuery>();

/** The search of this visit to the page, so that Back returns to it. At first it is that of the link, like `?valueRef=…`. */
export function useSearch(): [AuditQuery, (query: AuditQuery) => void] {
  const { link } = useScope();
  const linked = [...new URLSearchParams(location.hash.split("?")[1])].filter(([name]) =>
    Object.hasOwn(OF_CALLS, name),
  );
  const [query, setQuery] = useState<AuditQuery>(searches.get(history.state) ?? Object.fromEntries(linked.slice(0, 1)));
  function search(asked: AuditQuery): void {
    const id = `${Date.now()} ${Math.random()}`;
    searches.set(id, asked);
    history.replaceState(id, "", link(["audit"]));
    setQuery(asked);
  }
  return [query, search];
}

const timeOf = (local?: string): number | undefined => (local ? Date.parse(local) : undefined);

/** A time as a field of local date and time holds it. */
function localOf(at: unknown): string | undefined {
  return typeof at === "number"
    ? new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 16)
    : undefined;
}

/** The options with `first` at their head, where it is the one chosen. */
const startingWith = (first: string | undefined, labels: Record<string, string>): VNode[] =>
  optionsOf(first ? { [first]: "", ...labels } : labels);

export function AuditFilters({ initial, onSearch }: { initial: AuditQuery; onSearch(query: AuditQuery): void }): VNode {
  const [first] = useState(initial);
  const ofCalls = first.kind !== "change";
  const fields: Record<string, string> = ofCalls ? OF_CALLS : OF_CHANGES;
  const [initialField, initialText] = Object.entries(first).find(([name, text]) => name in fields && text) ?? [];
  const search = submitted(({ field = "", text, result, from, to }) =>
    onSearch({ [field]: text, result: result as Result, from: timeOf(from), to: timeOf(to) }),
  );
  return (
    <form class="filters" onSubmit={search}>
      <Field label="Search by">
        <select name="field">{startingWith(initialField, fields)}</select>
      </Field>
      <Field label="Text">
        <input name="text" type="search" autocomplete="off" defaultValue={initialText as string | undefined} />
      </Field>
      {ofCalls && (
        <Field label="Result">
          <select name="result">{startingWith(first.result, RESULT_LABELS)}</select>
        </Field>
      )}
      <Field label="From">
        <input name="from" type="datetime-local" defaultValue={localOf(first.from)} />
      </Field>
      <Field label="Until">
        <input name="to" type="datetime-local" defaultValue={localOf(first.to)} />
      </Field>
      <button type="submit" class="primary">
        Search
      </button>
    </form>
  );
}
