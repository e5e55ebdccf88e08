import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Review, ReviewList, Samples } from "../../shared/api/reviews.ts";
import { allSamples } from "../../shared/api/samples.ts";
import { download } from "../download.ts";
import { counted, json } from "../format.ts";
import { usePages, useTask } from "../load.ts";
import { useScope } from "../scope.ts";
import { Choice } from "../ui/form.tsx";
import { PageHead } from "../ui/parts.tsx";
import { Empty, Fault, Paged } from "../ui/states.tsx";
import { ReviewCard } from "./review.tsx";

const ROWS_PER_PAGE = 10;
const STATUSES = { pending: "Waiting", all: "All" };

export function Approvals(): VNode {
  const { api, isAdmin, announce } = useScope();
  const [status, setStatus] = useState<keyof typeof STATUSES>("pending");
  const exporting = useTask();
  const pages = usePages<Review>(
    async (before) => {
      const { approvals, next } = await api.get<ReviewList>("/approvals", { status, before, limit: ROWS_PER_PAGE });
      return { items: approvals, next };
    },
    [status],
  );

  async function exportSamples(): Promise<void> {
    const marked = await allSamples((path) => api.get<Samples>(path));
    if (marked.samples.length === 0) return announce("No false alarm or miss has been marked yet.");
    download("weir-samples.json", new Blob([json(marked)]));
    announce(`Exported ${counted(marked.samples.length, "sample")} for the policy.`);
  }

  const empty = (
    <Empty title="Nothing is waiting">
      Calls come here when they pass a budget with <code>"onExceed": "approve"</code>. So do held replies, sampled
      sessions and alerts.
    </Empty>
  );
  return (
    <>
      <PageHead title="Approvals" about="What waits for a person. Every value in an excerpt is masked.">
        <Choice label="Show" options={STATUSES} value={status} onChange={setStatus} />
        <button type="button" onClick={pages.reload}>
          Refresh
        </button>
        {isAdmin && (
          <button type="button" aria-busy={exporting.busy} onClick={() => exporting.run(exportSamples)}>
            Export samples
          </button>
        )}
      </PageHead>
      <Fault error={exporting.error} />
      <Paged from={pages} empty={empty}>
        {(reviews) => reviews.map((review) => <ReviewCard key={review.id} review={review} onChange={pages.reload} />)}
      </Paged>
    </>
  );
}
