import { unitAt } from "../../base/text.ts";
import { CharClass } from "../char-class.ts";
import { ARMOUR, learnJobMargin, learnMargin, STEP_END } from "./learned.ts";
import { COMMENT, type Line, MARGIN_KINDS, type MarginKind, MONTH, startsHunk, TASK } from "./margin-kinds.ts";
import { TextBuilder } from "./replacer.ts";
import { SourceMap } from "./source-map.ts";

/** Margins are looked for in this much of a line, which is also the most that a stream holds for them. */
const HEAD_CHARS = 320;
const ASCII = 128;
const SPACE = 32;
const HYPHEN = 45;
const NO_MARGINS: Line["margins"] = {};

/** Every line with a margin starts so. Few others do, which spares prose and code the rest. */
const MAY_HAVE_MARGIN = String.raw`[-+<>^[]| \[|@@|\*\*\*|[ \t]{0,24}(?:\d|[#;*] |//)|[\w./~@][\w./~@+-]{0,300}(?:[:-]\S|\.\w{1,20}[:-]|[_.-]\d{1,3} +\|| ${TASK}: )|#\d|app\[|id_|std(?:out|err) [FP] |[\da-f]{7}|${MONTH} |[A-Z]{3,8}:? |\.env`;
const NEXT_MARGIN = new RegExp(`\\n(?:${MAY_HAVE_MARGIN})`, "g");
const HAS_MARGIN = new RegExp(`^(?:${MAY_HAVE_MARGIN})`);
/** The start of a line that more text could still turn into a margin: its first word, or a margin of several words. */
const FIRST_WORD = /^[ \t]*[!-~]*$/;
const BEYOND_WORD = new CharClass(/[^!-~]/);
const UNDECIDED = new RegExp(
  String.raw`^ *(?:\d{1,7}|--|[a-z][\w.-]*[-_.]\d{1,3}|#\d{1,3}|[\w@.-]+/[\w./-]+) +[!-~]*$|^\[?(?:\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:)|^\^?[\da-f]{7,40}\s|^${MONTH} (?:[ \d]|$)`,
);
/** The line under a table's header, which does not come between it and the rows. */
const RULER = /^[-+\u2500-\u257f][-=+| \u2500-\u257f]{2,}\r?$/;

const KINDS_BY_FIRST = Array.from({ length: ASCII }, (_, code) =>
  MARGIN_KINDS.filter(({ first }) => first.test(String.fromCharCode(code))),
);

/** An indented line that goes on with no number, as most comments are, can have few of the kinds that start so. */
const INDENTED_KINDS = KINDS_BY_FIRST[SPACE].filter(({ first }) => !first.test("1"));
const INDENTED_NUMBER = /^ +[\dL]/;

/** Moves the next margin of a line, if it has one more, from its content to its margins. */
function takeMargin(line: Line, above: Line): MarginKind | undefined {
  const { content } = line;
  const code = content === "" ? ASCII : unitAt(content, 0);
  const mayBeHunk = code === SPACE && !line.margins.hunk && (above.margins.hunk || startsHunk(above.content));
  if (code >= ASCII) return undefined;
  // Most margins are those of a comment that goes on. Only a diff's marks can start as one does.
  const { comment } = above.margins;
  if (comment && line.margins === NO_MARGINS && !mayBeHunk && code !== HYPHEN && content.startsWith(comment[0])) {
    line.margins = { comment };
    line.content = content.slice(comment[0].length);
    return COMMENT;
  }
  if (!(mayBeHunk || HAS_MARGIN.test(content))) return undefined;
  for (const kind of code === SPACE && !INDENTED_NUMBER.test(content) ? INDENTED_KINDS : KINDS_BY_FIRST[code]) {
    const match = kind.pattern.exec(content);
    if (!match || line.margins[kind.name]) continue;
    const rest = content.slice(match[0].length);
    if (kind.fits?.(match, rest, above, line) === false) continue;
    if (line.margins === NO_MARGINS) line.margins = {};
    line.margins[kind.name] = match;
    line.content = rest;
    return kind;
  }
  return undefined;
}

/** Text of somebody's in a margin. `start` is its offset in the source. */
export type WordsListener = (words: string, start: number, field: string | undefined) => void;

/** Takes off what tools print before each line, from a whole text or from one that arrives in pieces. */
export class Margins {
  readonly map = new SourceMap();
  readonly #onWords: WordsListener | undefined;
  #above: Line = { content: "", margins: NO_MARGINS };
  /** The start of the current line, up to `HEAD_CHARS`. It is held until its margins are known. */
  #head = "";
  #decided: { margins: Line["margins"]; length: number } | undefined;
  #read = 0;
  /** Whether `#head` is held because the word after its margins is not over. */
  #inFirstWord = false;
  /** The margin that the lines of a key or of a job's log have. */
  #learned: RegExp | undefined;
  /** In the text that is being read: where the next key and the next log of a job start, and the next line that may have a margin. */
  #armour = -1;
  #job = -1;
  #next = -1;

  constructor(onWords?: WordsListener) {
    this.#onWords = onWords;
  }

  /** The quick way for a piece with no line break, which is not the last. */
  pushInLine(piece: string): string {
    const room = HEAD_CHARS - this.#head.length;
    const isHeld = this.#inFirstWord && piece.length < room && !BEYOND_WORD.isIn(piece);
    if (!isHeld && !this.#decided) return this.push(piece, false);
    if (room > 0) this.#head += piece.length > room ? piece.slice(0, room) : piece;
    this.#read += piece.length;
    return isHeld ? "" : piece;
  }

  push(piece: string, last: boolean): string {
    const text = this.#decided ? piece : this.#head + piece;
    const base = this.#read + piece.length - text.length;
    this.#read += piece.length;
    this.#armour = this.#job = this.#next = -1;
    let output: TextBuilder | undefined;
    let copied = 0;
    let end = text.length;
    if (!this.#decided) this.#head = "";
    for (let at = 0; at < text.length; ) {
      const lineEnd = text.indexOf("\n", at);
      const headEnd = Math.min(lineEnd < 0 ? text.length : lineEnd, at + HEAD_CHARS - this.#head.length);
      this.#head += text.slice(at, headEnd);
      if (!this.#decided) {
        const length = this.#decide(base + at, last || lineEnd >= 0 || this.#head.length === HEAD_CHARS);
        if (length === undefined) end = at;
        else if (length > 0) {
          output ??= new TextBuilder();
          output.add(text.slice(copied, at));
          copied = at + length;
        }
      }
      if (lineEnd < 0) break;
      at = this.#nextLine(text, lineEnd);
    }
    const rest = text.slice(copied, end);
    output?.add(rest);
    return (output ?? rest).toString();
  }

  /** Ends the current line. Returns where to go on: the line before the next that may have a margin. */
  #nextLine(text: string, lineEnd: number): number {
    const { margins, length } = this.#decided ?? { margins: NO_MARGINS, length: 0 };
    const content = this.#head.slice(length);
    const isHeader = RULER.test(content);
    this.#above = { content: isHeader ? this.#above.content : content, isHeader, margins };
    if (this.#head.includes("-----")) {
      this.#learned = content.includes("-----END")
        ? undefined
        : (learnMargin(this.#head, margins.file ? this.#head : content) ?? this.#learned);
    }
    this.#learned ??= learnJobMargin(this.#head);
    this.#head = "";
    this.#decided = undefined;
    if (length > 0 || this.#learned || startsHunk(this.#above.content)) return lineEnd + 1;
    if (!text.includes("\n", lineEnd + 1)) return lineEnd + 1;
    NEXT_MARGIN.lastIndex = lineEnd;
    if (this.#armour < lineEnd) this.#armour = text.indexOf(ARMOUR, lineEnd) + 1 || text.length;
    if (this.#job < lineEnd) this.#job = text.indexOf(STEP_END, lineEnd) + 1 || text.length;
    if (this.#next <= lineEnd) this.#next = NEXT_MARGIN.exec(text)?.index ?? text.lastIndexOf("\n");
    const next = Math.min(this.#next, this.#armour, this.#job);
    return (next > lineEnd ? text.lastIndexOf("\n", next - 1) : lineEnd) + 1;
  }

  /** Returns the length of the current line's margins, unless more of the line is needed to tell. */
  #decide(start: number, isWhole: boolean): number | undefined {
    const head = this.#head;
    const line: Line = { content: head, margins: NO_MARGINS };
    const worded: Parameters<WordsListener>[] = [];
    this.#inFirstWord = false;
    if (this.#learned && !isWhole) return undefined;
    const learned = this.#learned?.exec(head)?.[0];
    if (learned === undefined) this.#learned = undefined;
    else {
      Object.assign(line, { content: head.slice(learned.length), margins: this.#above.margins });
      worded.push([learned, start, undefined]);
    }
    while (learned === undefined) {
      this.#inFirstWord = !isWhole && FIRST_WORD.test(line.content);
      if (this.#inFirstWord || (!isWhole && UNDECIDED.test(line.content))) return undefined;
      const offset = start + head.length - line.content.length;
      const kind = takeMargin(line, this.#above);
      if (!kind) break;
      if (kind === COMMENT) continue;
      const match = line.margins[kind.name];
      const words = match?.groups?.words;
      if (words) worded.push([words, offset + match[0].indexOf(words), kind.field]);
    }
    const length = head.length - line.content.length;
    if (length > 0) this.map.leaveOut(start, start + length);
    for (const words of worded) this.#onWords?.(...words);
    this.#decided = { margins: line.margins, length };
    return length;
  }
}
