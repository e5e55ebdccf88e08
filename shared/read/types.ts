import type { Finding } from "../detect/types.ts";
import type { Action, Actions } from "../policy/common-schema.ts";

/** Who wrote a passage. `document` is input for embeddings; `envelope` is the URL, headers and settings. */
export type Origin = "system" | "user" | "assistant" | "tool" | "document" | "envelope";

/** One decoded string of a call, with what the detectors found in it. */
export interface Segment {
  text: string;
  findings: Finding[];
  field?: string;
  /** It is an object's key. */
  isKey?: true;
  /** What the policy declares for this field, whatever its value looks like. */
  declared?: Action;
  /** What a tool is cleared for in this field alone. */
  clearances?: Actions;
  /** Its text may be cut short, so even a value that stays as it is gets an edit, to mark its place. */
  capped?: true;
}

/** A segment's index, the span in it, and the text that takes its place. */
export type SegmentEdit = [segment: number, start: number, end: number, text: string];

/** How a passage is to be rewritten, as the JSON of its parts. Empty when it goes as it is. */
export type Rewrite = string;
export type RewriteParts = [rules: string, edits: SegmentEdit[], note?: string | null, isUnsigned?: true];
