import type { Span } from "../../base/text.ts";
import { keyKind } from "../context/keys.ts";
import { isAt, lineAt, type Report, spansOf, textOf } from "./field.ts";
import { roleOf } from "./key-roles.ts";
import { labelBefore } from "./label-lines.ts";
import { isSyntax } from "./nearest.ts";
import { OF_TODAY } from "./rows.ts";

/*
 * The last resort for a label: its line is cut into pieces, whatever the syntax, and the nearest that looks like what
 * the label says is its value. That may come first, as in `Duplicate entry '536904399' for key 'ssn'`, or be all that
 * the next line holds, as after `$ echo $SSN`.
 */

const REACH_CHARS = 100;
const MOST_PIECES_BETWEEN = 5;
/** Every value that can tell has digits, or is a capitalised word by itself. */
const MAY_HOLD_VALUE = /\d\d|[^\w.:][A-Z\u00c0-\u042f][a-z\u00df-\u045f'’-]+ ?(?:["'`)}\]\\,]|\r?$)/m;
/** A string, or a run of what is neither space nor syntax. Scripts without capitals join their words onto a value. */
const PIECE =
  /(?<=(["'`]))[\p{L}\d+(][^"'`\n]{0,80}(?=\1(?!\w))|\+?[\p{LC}\d](?:(?:[\p{LC}\d_.@!#$%^*'+-]|&(?!\w{1,40}[=;]))*[\p{LC}\d!])?/gu;
/** The label has a value of its own, or is compared with a bound. */
const SETTLED = /\]?["']?\]? ?(?:(?:=>|[:=]) ?(?:["'A-Za-z\d$]|_[A-Za-z]|$)|[<>]=? ?["'\d])|\w*\(["']|\.\w|\[|-\w/my;
const KEY_BEFORE = /\b([A-Za-z]\w*)["']? ?(?:[:=#]|=>) ?@?["'`]?$/;
const WORD_BEFORE = /([A-Za-z]+) $/;
const LEADS_TO_VALUE = /^(?:to|from|as|was|now|with|got|given|received|body|out)$/i;
/** A sheet's cell or a type's code, which is nobody's key. */
const TAG = /^(?!ID|NO)[A-Z](?:[A-Z]|\d{1,4})$/;
/** The end of a statement, a sentence or a cell, or the next item of a list. */
const LEAVES_FIELD = /;(?!VALUE=)|\?|.\||\. |, $/;
/** Between a value and the one that replaces it. */
const BEFORE_NEW_VALUE = /^["']? (?:to|[-=]>|→) ["']?$|^-\]\{\+?$/;
/** Only marks and small numbers follow the label on its line. */
const ENDS_LINE = /(?:[^\w\n,;:({]|\b\d{1,3}\b){0,8}\n/y;
/** The label ends a variable or a subscript. Under any other, a word is more often the next item of a list. */
const ASKS = /(?<=(?:[$.]|\[["'])[\w-]{1,40})/y;
const AFTER_ANSWER = /["']?\r?$/my;
const ENDS_PAIR = /["'], ?["'][\w ]{1,40}["']\)/y;
/** In `Surname Plan`, the second word is another heading. */
const AFTER_CAPITALISED = /(?<=\b[A-Z][a-z]{1,20}(?: [A-Za-z]{1,20})?)/y;
const ENDS_FIELD = /["'`_}\]\\]|\)(?! ?\w)|[,/]\w|[-+][\]}]|, \w+[:=]| *\r?$/my;

const isNeutral = (word: string): boolean => isSyntax(word) || LEADS_TO_VALUE.test(word);

/** How a piece is introduced: as any value may be, by a word of a sentence, or by a key of its own. */
function leadOf(before: string): "open" | "word" | "key" {
  const key = KEY_BEFORE.exec(before)?.[1];
  if (key) return isNeutral(key) || TAG.test(key) || /^(?:value|wrapper)$/.test(roleOf(key) ?? "") ? "open" : "key";
  const word = WORD_BEFORE.exec(before)?.[1];
  return word && !isNeutral(word) ? "word" : "open";
}

const isEnclosed = (text: string, { start, end }: Span): boolean =>
  /^(?:""|''|``|\[\])$/.test(text.charAt(start - 1) + text.charAt(end));

const piecesIn = (text: string, start: number, end: number): Span[] => spansOf(PIECE, text.slice(start, end), start);

function readAfter(text: string, from: number, to: number, take: (value: Span) => boolean): boolean {
  const pieces = piecesIn(text, from, to).slice(0, MOST_PIECES_BETWEEN + 2);
  for (const [at, piece] of pieces.entries()) {
    if (isNeutral(textOf(text, piece))) continue;
    const gap = text.slice(from, piece.start);
    const isPair = gap === ", " && /[\])]/.test(text.charAt(piece.end));
    const isKey = /[:=]/.test(text.charAt(piece.end));
    if (labelBefore(text, piece.end) || (!isPair && !isKey && LEAVES_FIELD.test(gap))) break;
    // Any sentence has capitalised words, so a name stands close and ends its field.
    const isWord = !/\d/.test(textOf(text, piece));
    const isPlaced = !isWord || (isAt(ENDS_FIELD, text, piece.end) && (at < 2 || isEnclosed(text, piece)));
    const isHeading = isWord && gap === " " && isAt(AFTER_CAPITALISED, text, from);
    if (!isPlaced || isHeading || leadOf(gap) !== "open" || !take(piece)) continue;
    const next = pieces[at + (textOf(text, pieces[at + 1] ?? piece) === "to" ? 2 : 1)];
    if (next && BEFORE_NEW_VALUE.test(text.slice(piece.end, next.start)))
      take({ start: next.start + Number(text[next.start - 1] === "{"), end: next.end });
    return true;
  }
  return false;
}

function readBefore(text: string, from: number, to: number, take: (value: Span) => boolean): boolean {
  for (const piece of piecesIn(text, from, to).slice(-MOST_PIECES_BETWEEN).reverse()) {
    const gap = text.slice(piece.end, to);
    const opening = text.slice(from, piece.start);
    // `('536904399', 'SSN')`, or the first two cells of a row.
    const isTagged = (/\(["']$/.test(opening) && isAt(ENDS_PAIR, text, piece.end)) || (opening === "" && gap === "\t");
    if (isTagged) return take(piece);
    // A string next to the label in a list is another label, or another label's value.
    if (/^["']?, ?["']?$|[|{?]|\. /.test(gap) || labelBefore(text, piece.end)) break;
    if (!isEnclosed(text, piece) && gap !== " (") continue;
    if (leadOf(opening) !== "key" && take(piece)) return true;
  }
  return false;
}

/** What ends the next line, if no more than a prompt or numbers stand before it. */
function answerAfter(text: string, end: number): Span | undefined {
  if (!isAt(ENDS_LINE, text, end)) return undefined;
  const start = ENDS_LINE.lastIndex;
  const lineEnd = lineAt(text, start).end;
  if (lineEnd - start > REACH_CHARS) return undefined;
  const answer = piecesIn(text, start, lineEnd).at(-1);
  if (!answer || !isAt(AFTER_ANSWER, text, answer.end)) return undefined;
  const lead = text.slice(start, answer.start);
  const isPrompt = (lead.match(/[A-Za-z]+/g) ?? []).every(isNeutral) && !/\d{4}/.test(lead);
  return isPrompt && (/\d/.test(textOf(text, answer)) || isAt(ASKS, text, end)) ? answer : undefined;
}

/** The value of the label that may end at `end`, where more than syntax parts the two. */
export function readBeside(text: string, line: Span, end: number, report: Report): void {
  if (isAt(SETTLED, text, end)) return;
  const [from, to] = [Math.max(line.start, end - REACH_CHARS), Math.min(line.end, end + REACH_CHARS)];
  const answer = answerAfter(text, end);
  if (!MAY_HOLD_VALUE.test(text.slice(from, answer?.end ?? to))) return;
  const label = labelBefore(text, end);
  if (!label) return;
  const field = textOf(text, label);
  // An `author`, an `address` or a `token` is too many things to go by so little.
  if (/^(?:role|name|address)$/.test(keyKind(field) ?? "") || /^(?:tokens?|pass|[a-z]{2})$/i.test(field)) return;
  const take = (value: Span): boolean =>
    value.end !== end + REACH_CHARS && !OF_TODAY.test(textOf(text, value)) && report(value, { field, unsure: true });
  if (readAfter(text, end, to, take) || readBefore(text, from, label.start, take)) return;
  if (answer) take(answer);
}
