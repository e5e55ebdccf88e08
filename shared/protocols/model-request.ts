import { entryOf } from "../base/tables.ts";
import type { Destination } from "../policy/effective.ts";
import { allowsMedia } from "../policy/media.ts";
import type { Policy } from "../policy/schema.ts";
import { resultRulesOf } from "../policy/tools/payload-rules.ts";
import type { ReadingContext } from "../read/document.ts";
import type { Operation } from "./protocol.ts";

const WITHOUT_NOTES = new Set(["embeddings", "images", "videos"]);

export function modelDestination(
  { upstreams, placeholderNote }: Policy,
  name: string,
  { history, name: operation }: Operation,
): Destination {
  const { sink = "external_llm", actions } = upstreams[name];
  return {
    kind: "model",
    recipient: name,
    upstream: name,
    sink,
    actions: [actions],
    policyPath: `upstreams.${name}`,
    history,
    note: history && placeholderNote,
    takesNoNotes: WITHOUT_NOTES.has(operation) || undefined,
  };
}

export function modelReadingRules(policy: Policy, name: string): ReadingContext["rulesFor"] {
  const media = allowsMedia(policy, name) ? "allow" : undefined;
  return (tool, origin) => {
    const results = entryOf(policy.localTools, tool)?.results;
    return {
      media,
      schemas: "mend",
      payload: results && resultRulesOf(results),
      verbatim:
        (policy.replies.restoreSecrets && (origin === "tool" || origin === "user" || origin === "assistant")) ||
        undefined,
    };
  };
}
