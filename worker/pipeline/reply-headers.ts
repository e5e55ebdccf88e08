import { applyEdits } from "../../shared/base/text.ts";
import { redactionOf } from "../../shared/decide/placeholders/placeholder.ts";
import type { Detector } from "../../shared/detect/types.ts";

/** The connection's, those that describe bytes which Weir may have changed, and those that would speak for Weir. */
const NOT_RETURNED =
  /^(?:connection|keep-alive|transfer-encoding|trailer|upgrade|date|content-(?:length|encoding|md5|digest|range)|(?:repr-)?digest|etag|accept-ranges|set-cookie|alt-svc|authorization|(?:x-weir|cf|access-control|proxy)-.*)$/;
/** Ids that must return as they are. Even so, they may not be one of the tenant's credentials. */
const OPAQUE = /^(?:x-codex-turn-state|mcp-session-id|(?:x-)?request-id)$/;
const USUAL_VALUE = /^(?:.{0,5}|application\/json|text\/event-stream|no-cache)(?:; ?charset=utf-8)?$/i;

export const returnedHeaders = (from: Headers): [string, string][] =>
  [...from].filter(([name]) => !NOT_RETURNED.test(name));

/** Whatever an upstream sends is served from the console's origin. */
export function sandboxed(headers: Headers): Headers {
  headers.set("x-content-type-options", "nosniff");
  headers.set("content-security-policy", "sandbox");
  return headers;
}

/** A model's headers as the client gets them, with secrets redacted. */
export function replyHeaders(from: Headers, detector: Detector): Headers {
  const headers = new Headers();
  for (const [name, value] of returnedHeaders(from)) {
    const findings = USUAL_VALUE.test(value) ? [] : detector.scan(value, { field: name });
    const hidden = findings.filter(({ type, rule }) => (OPAQUE.test(name) ? rule === "credential" : type === "secret"));
    const edits = hidden.map(({ start, end, rule }) => ({
      start,
      end,
      text: redactionOf(rule),
    }));
    headers.set(name, applyEdits(value, edits));
  }
  return sandboxed(headers);
}
