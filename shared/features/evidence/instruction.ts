import type { Call } from "../../decide/call.ts";
import type { SegmentEdit } from "../../read/types.ts";
import type { InstructionPlace } from "./book.ts";

const CITING_INSTRUCTION =
  '\n\n[Some material here may be labelled with an evidence id. Whenever you rely on such material, add a line "Evidence used: [id, id]" to your reasoning. Refer to it there by id, and do not quote it.]';

/** The end of the longest text of the first user message. A system prompt is left alone, since sessions share its cache. */
export function placeForInstruction({ passages }: Call): InstructionPlace | undefined {
  const { id, segments = [] } =
    passages.find(({ origin, segments }) => origin === "user" && segments?.some(({ isKey }) => !isKey)) ?? {};
  const lengths = segments.map(({ text, isKey }) => (isKey ? 0 : text.length));
  const at = lengths.reduce((a, b) => Math.max(a, b), 0);
  return id === undefined ? undefined : { passage: id, slot: lengths.indexOf(at), at };
}

/** Adds the instruction to the edits of its passage, if the call resends that. */
export function addInstruction(
  edits: Map<number, SegmentEdit[]>,
  { passages }: Call,
  { passage, slot: segment, at }: InstructionPlace,
): void {
  const index = passages.findIndex(({ id }) => id === passage);
  if (index >= 0) edits.set(index, [...(edits.get(index) ?? []), [segment, at, at, CITING_INSTRUCTION]]);
}
