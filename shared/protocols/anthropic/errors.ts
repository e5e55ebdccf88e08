import type { Refusal } from "../../base/refusal.ts";
import { messageOf } from "../protocol.ts";

const TYPES: Record<number, string> = {
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  504: "timeout_error",
};

export function anthropicError(refusal: Refusal, requestId?: string): { type: string; [key: string]: unknown } {
  const type = TYPES[refusal.status] ?? (refusal.status < 500 ? "invalid_request_error" : "api_error");
  return { type: "error", error: { type, message: messageOf(refusal), code: refusal.code }, request_id: requestId };
}
