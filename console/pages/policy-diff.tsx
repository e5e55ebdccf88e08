import { structuredPatch } from "diff";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { json } from "../format.ts";

/** The work of a diff grows with the square of this. */
const MAX_CHANGED_LINES = 2000;
const LINE_TAGS = { "+": "ins", "-": "del", " ": "span" } as const;

export function PolicyDiff({ before, after }: { before: unknown; after: unknown }): VNode {
  const [old, current] = [before, after].map((policy) => (policy ? `${json(policy)}\n` : ""));
  const patch = useMemo(
    () => structuredPatch("", "", old, current, "", "", { context: 4, maxEditLength: MAX_CHANGED_LINES }),
    [old, current],
  );
  if (!patch) return <p class="muted">Over {MAX_CHANGED_LINES} lines differ, which is too many to show.</p>;
  if (patch.hunks.length === 0) return <p class="muted">There is no difference.</p>;
  return (
    <div class="code diff">
      {patch.hunks.map(({ newStart, lines }) => (
        <div key={newStart}>
          <span class="hunk">From line {newStart}</span>
          {lines.map((line, index) => {
            const Line = LINE_TAGS[line[0] as keyof typeof LINE_TAGS];
            return <Line key={index}>{`${line[0]} ${line.slice(1)}`}</Line>;
          })}
        </div>
      ))}
    </div>
  );
}
