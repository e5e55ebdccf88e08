import type { AuditPage, FlowPage } from "../../shared/api/audit.ts";
import { pagesOf } from "../../shared/api/pages.ts";
import type { SubjectView } from "../../shared/api/sessions.ts";
import type { EvidenceView } from "../../shared/features/evidence/view.ts";
import { type Api, ifMissing, path } from "../api.ts";
import { json } from "../format.ts";

const RECORDS_PER_PAGE = 1000;

/** What Weir still holds of a subject, besides the audit log. */
export interface Held extends SubjectView {
  consents: EvidenceView["consents"];
  evidence: EvidenceView[];
}

export async function loadHeld(api: Api, subject: string): Promise<Held> {
  const [view, { consents }, listed] = await Promise.all([
    api.get<SubjectView>(path`/subjects/${subject}`),
    api.get<Pick<Held, "consents">>(path`/subjects/${subject}/consents`),
    api.get<Pick<Held, "evidence">>(path`/subjects/${subject}/evidence`).catch(ifMissing),
  ]);
  return { ...view, consents, evidence: listed?.evidence ?? [] };
}

/** All that the subject's page shows, with every record. */
export async function subjectFile(api: Api, held: Held, { flows }: FlowPage): Promise<Blob> {
  const records: unknown[] = [];
  const query = { subjectRef: held.ref, order: "oldest", limit: RECORDS_PER_PAGE };
  for await (const page of pagesOf((cursor) => api.call<AuditPage>("POST", "/audit/query", { ...query, cursor }))) {
    records.push(...page.entries.map(({ record }) => record));
  }
  return new Blob([json({ exportedAt: new Date(), ...held, flows, records })], { type: "application/json" });
}
