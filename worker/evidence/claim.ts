import { MAX_NAME_LENGTH } from "../../shared/base/limits.ts";
import { Refusal } from "../../shared/base/refusal.ts";
import type { Exchange } from "../gateway/exchange.ts";
import { shownTerm } from "./names.ts";

/** Many clients can send only ASCII in a header, so a name may be percent-encoded. */
function decoded(text: string): string {
  try {
    return decodeURIComponent(text).trim();
  } catch {
    return text.trim();
  }
}

/** Takes in the purpose that a call states and the evidence that it cites. */
export function readClaim({ request: { headers }, tenant, key, record, use }: Exchange): void {
  const cited = (headers.get("x-weir-evidence") ?? "").split(",").map(decoded).filter(Boolean);
  if (cited.length > 0) use.cited = cited;
  const purpose = decoded(headers.get("x-weir-purpose") ?? "");
  if (purpose === "") return;
  if (purpose.length > MAX_NAME_LENGTH) {
    throw new Refusal("invalid_request", `x-weir-purpose may have at most ${MAX_NAME_LENGTH} characters.`);
  }
  use.purpose = purpose;
  record.purpose = shownTerm(tenant, purpose);
  if (key.purposes?.includes(purpose) === false) {
    throw new Refusal(
      "forbidden",
      `This key may not claim that purpose. Its purposes are: ${key.purposes.join(", ") || "none"}.`,
    );
  }
}
