import { MAX_NAME_LENGTH } from "../../../shared/base/limits.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { StatedUse } from "../../../shared/features/evidence/check-request.ts";
import { subjectObject } from "../../objects/subject/client.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { shownTerm } from "./names.ts";

/** Many clients can send only ASCII in a header, so a name may be percent-encoded. */
function decoded(text: string): string {
  try {
    return decodeURIComponent(text).trim();
  } catch {
    return text.trim();
  }
}

/** The purpose that a call states and the evidence that it cites. */
export function statedUseOf({ request: { headers } }: CallContext): StatedUse {
  const cited = headers.get("x-weir-evidence")?.split(",").map(decoded).filter(Boolean);
  return {
    purpose: decoded(headers.get("x-weir-purpose") ?? "") || undefined,
    cited: cited?.length ? cited : undefined,
  };
}

export function admitPurpose(call: CallContext): void {
  const { tenant, key, recorder } = call;
  const { purpose } = statedUseOf(call);
  if (purpose === undefined) return;
  if (purpose.length > MAX_NAME_LENGTH) {
    throw new Refusal("invalid_request", `x-weir-purpose may have at most ${MAX_NAME_LENGTH} characters.`);
  }
  recorder.describe({ purpose: key.purposes?.includes(purpose) ? purpose : shownTerm(tenant, purpose) });
  if (key.purposes?.includes(purpose) === false) {
    throw new Refusal(
      "forbidden",
      `This key may not claim that purpose. Its purposes are: ${key.purposes.join(", ") || "none"}.`,
    );
  }
}

export const subjectHasEvidence = ({ env, tenant, subject }: CallContext): Promise<boolean> | undefined =>
  subject === undefined ? undefined : subjectObject(env, tenant.id, subject).hasEvidence();
