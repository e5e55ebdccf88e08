import { Digest } from "../read/digest.ts";
import type { Call } from "./call.ts";
import type { Asked } from "./changes.ts";

/** Names a call that may have to be approved, so that its session knows it when it comes again. */
export function nameForApproval({ keyId, policy, passages, inSession }: Call): string | undefined {
  if (!inSession || policy.onExceed !== "approve") return undefined;
  const name = new Digest().add(`${keyId} ${policy.recipient}`);
  for (const { id, origin, segments = [] } of passages) {
    // Headers change from one attempt to the next.
    if (origin === "envelope") continue;
    if (id !== "") name.add(id);
    else for (const { text } of segments) name.add(`${text.length}:`).add(text);
  }
  return name.end();
}

/** Whether a reviewer was asked about each of these charges. Another call may have paid for the rest since. */
export function wasAskedAbout(asked: Asked, charges: readonly string[]): boolean {
  const left = new Map<string, number>();
  for (const charge of asked.charges) left.set(charge, (left.get(charge) ?? 0) + 1);
  return charges.every((charge) => {
    const times = left.get(charge) ?? 0;
    left.set(charge, times - 1);
    return times > 0;
  });
}
