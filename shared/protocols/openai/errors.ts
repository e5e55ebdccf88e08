import type { Refusal } from "../../base/refusal.ts";
import { messageOf } from "../protocol.ts";

const TYPES: Record<number, string> = { 401: "authentication_error", 403: "permission_error", 429: "rate_limit_error" };

export function openAiError(refusal: Refusal): { error: Record<string, string | null> } {
  const type = TYPES[refusal.status] ?? (refusal.status < 500 ? "invalid_request_error" : "server_error");
  return { error: { message: messageOf(refusal), type, param: null, code: refusal.code } };
}
