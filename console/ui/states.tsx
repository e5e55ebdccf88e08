import type { ComponentChildren, VNode } from "preact";
import { ApiError, stepsOf } from "../api.ts";
import { words } from "../format.ts";
import type { Loading, Paging } from "../load.ts";

/** A form's field by its name in words. A place inside a policy keeps its path. */
function fieldAt(path: string): string {
  const names = stepsOf(path).filter((step) => typeof step === "string");
  return names.length === 0 ? "This" : `${names.length === 1 ? words(names[0]) : path.replace(/^\$\.?/, "")}:`;
}

export function Fault({ error, retry }: { error?: Error; retry?(): void }): VNode | null {
  if (!error) return null;
  const problems = error instanceof ApiError ? error.problems : [];
  return (
    <div class="notice bad" role="alert">
      <div>
        {problems.length === 0 && error.message}
        {problems.map(({ path, message }) => (
          <p key={path + message}>
            <b>{fieldAt(path)}</b> {message}
          </p>
        ))}
      </div>
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

export const Empty = ({ title, children }: { title: string; children: ComponentChildren }): VNode => (
  <div class="empty">
    <h2>{title}</h2>
    <p>{children}</p>
  </div>
);

export function Loaded<Data>({
  from,
  children,
}: {
  from: Loading<Data>;
  children(data: Data): ComponentChildren;
}): VNode {
  if (from.error) return <Fault error={from.error} retry={from.reload} />;
  if (from.data === undefined) {
    return (
      <p class="loading" aria-busy="true">
        Loading…
      </p>
    );
  }
  return (
    <div class="stack" aria-busy={from.busy}>
      {children(from.data)}
    </div>
  );
}

interface PagedProps<Item> {
  from: Paging<Item>;
  empty: VNode;
  children(items: Item[]): ComponentChildren;
}

export function Paged<Item>({ from, empty, children }: PagedProps<Item>): VNode {
  const [hasPrevious, hasNext] = [from.number > 1, from.data?.next !== undefined];
  const turner = (label: string, by: 1 | -1, can: boolean): VNode => (
    // Not `disabled`, which would drop the keyboard's focus on reaching the last page.
    <button type="button" aria-disabled={!can} onClick={() => can && from.turn(by)}>
      {label}
    </button>
  );
  const noMore = <Empty title="That was all">There is nothing after the page before.</Empty>;
  return (
    <div class="stack">
      <Loaded from={from}>{({ items }) => (items.length > 0 ? children(items) : hasPrevious ? noMore : empty)}</Loaded>
      {(hasPrevious || hasNext) && (
        <div class="row end">
          <span class="muted">Page {from.number}</span>
          {turner("Previous", -1, hasPrevious)}
          {turner("Next", 1, hasNext)}
        </div>
      )}
    </div>
  );
}
