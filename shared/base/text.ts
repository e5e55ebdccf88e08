/** A range of a text in UTF-16 offsets; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** Puts `text` in the place of a span. */
export interface Edit extends Span {
  text: string;
}

const MANY_EDITS = 1000;
const LONG_PIECE_CHARS = 256;

/** `+=` keeps some 80 bytes for each edit, so short pieces are copied together. Long ones, like images, are not copied. */
function applyManyEdits(text: string, edits: readonly Edit[], offset: number): string {
  const pieces: string[] = [];
  let result = "";
  let copied = 0;
  for (const edit of edits) {
    const kept = text.slice(copied, edit.start - offset);
    if (kept.length > LONG_PIECE_CHARS || pieces.length > MANY_EDITS) result += pieces.splice(0).join("") + kept;
    else pieces.push(kept);
    pieces.push(edit.text);
    copied = edit.end - offset;
  }
  return result + pieces.join("") + text.slice(copied);
}

/** Edits must be in order and must not overlap. `offset` is where `text` starts in the edits' coordinates. */
export function applyEdits(text: string, edits: readonly Edit[], offset = 0): string {
  if (edits.length > MANY_EDITS) return applyManyEdits(text, edits, offset);
  let result = "";
  let copied = 0;
  for (const edit of edits) {
    result += text.slice(copied, edit.start - offset) + edit.text;
    copied = edit.end - offset;
  }
  return result + text.slice(copied);
}

export const byStart = (a: Span, b: Span): number => a.start - b.start || b.end - a.end;

export const isHighSurrogate = (code: number): boolean => code >= 0xd800 && code <= 0xdbff;

/** A copy that does not keep alive the larger string that `text` was sliced from. */
export const detach = (text: string): string => ` ${text}`.slice(1);

/** V8 copies a shorter slice anyway. */
const SHORTEST_SHARED_CHARS = 13;

/** The same in the least memory, which is worth its time for texts that are kept by the thousand. */
export const compact = (text: string): string =>
  text.length < SHORTEST_SHARED_CHARS ? text : JSON.parse(JSON.stringify(text));

/** What a text takes in memory, with the reference to it. */
export const bytesOfText = (text: string): number => 28 + text.length * (/[^\0-\xff]/.test(text) ? 2 : 1);

/**
 * For hot loops, with an offset that is inside the text: one outside slows every caller. V8 has a dozen kinds of string, and where `text.charCodeAt`
 * has met more than four of them it looks the method up at every call.
 */
export const unitAt = (text: string, at: number): number => String.prototype.charCodeAt.call(text, at);

/** For a sticky or global pattern. */
export function execAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** For a global pattern and a short text. `matchAll` copies the pattern, and V8 compiles a copy anew if it is seldom made. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    matches.push(match);
    if (match[0] === "") pattern.lastIndex++;
  }
  return matches;
}
