import type { Span } from "../../shared/base/text.ts";
import { isHidden, type Labelled, type Row } from "../labelled.ts";

/** `{name Ann Lee}` must be hidden. `{? Mrs}` may go either way. */
const MARK = /\{(name|address|phone|born|email|id|iban|card|health|income|\?) ([^{}]+)\}/g;
const OPTIONAL = "?";

/** Takes the marks out of messages, which a blank line separates. */
export const parseMessages = (file: string): Row[] => file.trim().split("\n\n").map(parseMessage);

function parseMessage(marked: string): Row {
  const spans: Labelled[] = [];
  let removed = 0;
  const text = marked.replace(MARK, (mark: string, type: string, value: string, at: number) => {
    spans.push({ type, start: at - removed, end: at - removed + value.length });
    removed += mark.length - value.length;
    return value;
  });
  if (/[{}]/.test(text)) throw new Error(`A mark is malformed in: ${marked}`);
  return { text, spans };
}

/** The marked values of which a letter or digit shows, and the hidden spans that take an unmarked one. */
export function errorsOf({ text, spans }: Row, hidden: Span[]): { leaked: Span[]; excess: Span[] } {
  return {
    leaked: spans.filter((span) => span.type !== OPTIONAL && !isHidden(text, span, hidden)),
    excess: hidden.filter((span) => !isHidden(text, span, spans)),
  };
}
