import type { Refusal } from "../../base/refusal.ts";
import { messageOf } from "../protocol.ts";

const STATUSES: Record<number, string> = {
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  409: "ABORTED",
  429: "RESOURCE_EXHAUSTED",
  500: "INTERNAL",
  504: "DEADLINE_EXCEEDED",
};

/** The SDK throws on an error in a stream only if its code is a number. */
export function geminiError(refusal: Refusal): object {
  const status = STATUSES[refusal.status] ?? (refusal.status < 500 ? "INVALID_ARGUMENT" : "UNAVAILABLE");
  return { error: { code: refusal.status, message: messageOf(refusal), status } };
}
