import { refOf } from "../../../shared/base/crypto.ts";
import { entryOf } from "../../../shared/base/tables.ts";
import type { Description } from "../../../shared/features/evidence/describe.ts";
import { isImpersonal } from "../../../shared/features/evidence/impersonal.ts";
import type { Provenance } from "../../../shared/features/evidence/piece.ts";
import type { Tenant } from "../../objects/tenant/caller.ts";

/** A shorter subject would be found in any id. */
const MIN_SUBJECT_CHARS = 3;

/** A purpose, tag, source or tool as records show it: as it is, or as a ref if it could be personal. */
export function shownTerm(tenant: Tenant, term: string): string {
  const { purposes, tags, sources, processors } = tenant.policy.settings.evidence;
  const declared =
    [purposes, tags, sources].some((table) => entryOf<unknown>(table, term)) || processors.includes(term);
  return declared || isImpersonal(term, tenant.policy.detector) ? term : refOf(tenant.keys, "term", term);
}

export function namesFor(
  tenant: Tenant,
  id: string,
  subject = "",
): Pick<Provenance, "id" | "ref" | "noteName" | "recordName"> {
  const ref = refOf(tenant.keys, "evidence", id);
  const noteName = isImpersonal(id, tenant.policy.detector) ? id : ref;
  const namesSubject = subject.length >= MIN_SUBJECT_CHARS && id.toLowerCase().includes(subject.toLowerCase());
  return { id, ref, noteName, recordName: namesSubject ? ref : noteName };
}

export const shownConsents = (tenant: Tenant, consents: Description["consents"]): Description["consents"] =>
  consents.map(({ purpose, status }) => ({ purpose: shownTerm(tenant, purpose), status }));

export function shownDescription(tenant: Tenant, description: Description): Description {
  const shown = (term: string): string => shownTerm(tenant, term);
  const { source, purpose, secondaryPurposes, tags, consents } = description;
  const named = {
    source: shown(source),
    purpose: shown(purpose),
    secondaryPurposes: secondaryPurposes.map(shown),
    tags: tags.map(shown),
  };
  return { ...description, ...named, consents: shownConsents(tenant, consents) };
}
