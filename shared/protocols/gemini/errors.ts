import type { Refusal } from "../../base/refusal.ts";
import type { ReplyContext } from "../../reply/context.ts";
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

/**
 * Version 1 of the JavaScript SDK, which Gemini CLI has, takes an error event for an empty chunk. It is given the
 * message as text too, and then the error outside any event, at which it throws.
 */
export const overlooksErrors = ({ options }: ReplyContext): boolean =>
  /google-genai-sdk\/1\.\S+ gl-node/.test(options.googleClient ?? "");
