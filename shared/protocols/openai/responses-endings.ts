import type { JsonNode } from "../../base/json/node.ts";
import { TEXT_KINDS } from "./responses-items.ts";
import type { Spot, Text } from "./responses-texts.ts";

export type Payload = { type: string; [key: string]: unknown };

/** The members that tie an event to its text. */
export const addressOf = ({ kind, index, position, item }: Spot): object => ({
  item_id: item?.get("id")?.string,
  output_index: index,
  ...(kind.position && { [kind.position]: position }),
  ...(kind.name === "output_text" && { logprobs: [] }),
});

function partOf({ kind, given }: Text): object {
  const [type] = [...TEXT_KINDS].find(([, known]) => known === kind) ?? [];
  return { type, [kind.field]: given, ...(type === "output_text" && { annotations: [] }) };
}

/** A message or reasoning that a stop has cut short, as far as the client got it. Other items cannot be cut. */
export function cutItem(item: JsonNode, texts: readonly Text[]): object | undefined {
  const [type, id, phase] = ["type", "id", "phase"].map((key) => item.get(key)?.string);
  const parts = (position: string): object[] => texts.filter(({ kind }) => kind.position === position).map(partOf);
  const [content, summary] = [parts("content_index"), parts("summary_index")];
  if (type === "message") return { type, id, role: "assistant", phase, status: "incomplete", content };
  return type === "reasoning" ? { type, id, summary, ...(content.length > 0 && { content }) } : undefined;
}

/** The events that finish a text and its part. */
export function closingEvents(text: Text): Payload[] {
  const part = text.kind.position === "summary_index" ? "reasoning_summary_part" : "content_part";
  return [
    { type: `response.${text.kind.name}.done`, ...addressOf(text), [text.kind.field]: text.given },
    { type: `response.${part}.done`, ...addressOf(text), logprobs: undefined, part: partOf(text) },
  ];
}
