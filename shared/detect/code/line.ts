import { type Span, unitAt } from "../../base/text.ts";

const SMALL = 1;
const CAPITAL = 2;
const DIGIT = 4;
const JOINER = 8;
/** A letter of another alphabet, or with an accent. */
const FOREIGN = 16;
/** Of a script without spaces, where each character or two is a word. */
const UNSPACED = 32;

const ASCII = Uint8Array.from({ length: 0x80 }, (_, unit) => {
  const char = String.fromCharCode(unit);
  return /[a-z]/.test(char)
    ? SMALL
    : /[A-Z]/.test(char)
      ? CAPITAL
      : /\d/.test(char)
        ? DIGIT
        : char === "_"
          ? JOINER
          : 0;
});

function kindOf(unit: number): number {
  if (unit < 0x80) return ASCII[unit];
  if (unit < 0x2000) return unit < 0xc0 ? 0 : FOREIGN;
  return unit >= 0x3040 && unit < 0xd800 ? UNSPACED : 0;
}

const tableOf = (chars: string): Uint8Array =>
  Uint8Array.from({ length: 0x80 }, (_, unit) => Number(chars.includes(String.fromCharCode(unit))));
const isAmong = (table: Uint8Array, unit: number): boolean => unit < 0x80 && table[unit] === 1;

const MARKS = tableOf(`"\`'#/@->=:&\${};`);
const LETTER = SMALL | CAPITAL;
/** A line that is this far ahead in plain words is a sentence, whatever follows. */
const SENTENCE_LEAD = 10;
const PHRASE_WORDS = 4;
/** Bounds memory. On a line with more, the last takes in the rest. */
const MAX_LITERALS = 10_000;
const NO_LITERALS: Span[] = [];

const DIRECTIVE =
  /#[ \t]*(?:include [<"]|define [A-Z_]|ifn?def |pragma |undef )|from [\w.]+ import |import [\w.]+(?: as \w+)?$|(?:module|class) [A-Z][\w:]*(?= [<#]|:?\r?$)|>>> /my;
const DIRECTIVE_STARTS = tableOf("#cfim>");
const HEX_CODE = /0x[\da-fA-F]|U[\dA-F]{4}|0000[\dA-F]{4}\b/y;
/** A sentence may begin so too. */
const OPENING_KEYWORD =
  /(?:import|package|def|class|func|fn|pub|const|let|var|return|public|private|protected|static|struct|typedef|export|interface|namespace|elif|proc|SELECT|INSERT INTO|CREATE|ALTER|UPDATE)\b/y;
const KEYWORD_STARTS = tableOf("cdefilnprstvACISU");
/** Lisp: an open list that starts with a symbol, or a line that closes two. */
const LIST = /\(+[a-z][a-z\d*!?-]* [^\n.]{0,200}?(?:[a-z]-[a-z][^\n)]{0,200}$|\)\)|\()/my;
const COMMENT_LEADER = /\/\/|\(\* |;;|%%|\/\*|\*\/|"""|(?<=[ \t])\*(?!\*)/y;
/** A heading and a list begin so too. */
const DOUBTFUL_LEADER = /#(?:[ #!\r\n]|$)|\* |-- |[%;] |" (?=[^"\n]*(?:\n|$))/y;
const LEADER_STARTS = tableOf('/(;%*"#-');
/** After a string that begins a line, as in a list or a map. */
const AFTER_ITEM = /,\r?$|, ["']|: /my;
/** A URL, an email address or a handle: people write those in chat. */
const ADDRESS_REST = /[^\s"'`<>(),;]*/y;

function leaderIn(margin: string): Line["leader"] {
  if (/(?:\/\/[/!]?|[ \t][*#]|;;|%%) $/.test(margin)) return "comment";
  return /(?:[#;]|--) $/.test(margin) ? "doubtful" : undefined;
}

function matchesAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}

/**
 * Reads one line with no knowledge of its language or of the lines before it, so a fragment reads as a whole file does.
 * In `total = price(item_id) # ask Ana`, `=` and `price(` are syntax, `item_id` is an identifier, and `# ask Ana` is a literal.
 */
export class Line {
  /** Calls, assignments, braces and other marks that only a program has. */
  syntax = 0;
  /** Identifiers, paths, versions and options, which tools print and people mention. */
  identifiers = 0;
  /** Plain words that follow another after a space, outside strings and comments. */
  words = 0;
  leader: "comment" | "doubtful" | undefined;
  isIndented = false;
  /** What would be text if the line were code: its strings, comments, and bare phrases such as `Ana Ortiz`. */
  literals: Span[] = [];

  #text = "";
  #length = 0;
  #start = 0;
  #end = 0;
  /** Quotes that nothing on this line closes. */
  #unclosed = "";

  #lastMargin = "";
  #lastLeader: Line["leader"];

  /** `margin` is what stood before the line, and was set aside as decoration. */
  read(text: string, start: number, end: number, margin: string): void {
    this.syntax = this.identifiers = this.words = 0;
    this.literals = NO_LITERALS;
    this.#text = text;
    this.#length = text.length;
    this.#end = end;
    this.#unclosed = "";
    let at = start;
    while (at < end && unitAt(text, at) <= 0x20) at++;
    this.#start = at;
    this.isIndented = at > start;
    if (margin !== this.#lastMargin) this.#lastLeader = leaderIn(margin);
    this.#lastMargin = margin;
    this.leader = this.#lastLeader;
    if (at === end || this.leader) return;
    const unit = unitAt(text, at);
    const first = String.fromCharCode(unit);
    if (isAmong(DIRECTIVE_STARTS, unit) && matchesAt(DIRECTIVE, text, at)) this.syntax += first === ">" ? 1 : 4;
    else if (isAmong(LEADER_STARTS, unit)) {
      if (matchesAt(COMMENT_LEADER, text, at)) this.leader = "comment";
      else if (matchesAt(DOUBTFUL_LEADER, text, at)) this.leader = "doubtful";
      if (this.leader) return;
    }
    const isList = first === "(" && matchesAt(LIST, text, at);
    // An import or a declaration reads as a phrase, and is none.
    if (this.syntax > 0 && first !== "#") at = Math.min(end, DIRECTIVE.lastIndex);
    if (isList) this.syntax += 2;
    if (isAmong(KEYWORD_STARTS, this.#unit(at)) && matchesAt(OPENING_KEYWORD, text, at)) {
      this.identifiers++;
      this.words--;
    }
    this.#readTokens(at);
  }

  /** Gives 0 outside the text, where one read would cost the engine its fast way of reading. */
  #unit(at: number): number {
    return at >= 0 && at < this.#length ? unitAt(this.#text, at) : 0;
  }

  #readTokens(from: number): void {
    const text = this.#text;
    const end = this.#end;
    // The run of plain words that the last one belongs to.
    let runStart = 0;
    let runEnd = -2;
    let runWords = 0;
    let isPhrase = false;
    let wasCapitalised = false;
    for (let at = from; at < end; ) {
      const unit = unitAt(text, at);
      const first = kindOf(unit);
      if (first === 0) {
        at = isAmong(MARKS, unit) ? this.#readMark(at) : at + 1;
        continue;
      }
      const start = at;
      let rest = 0;
      while (++at < end) {
        const kind = kindOf(unitAt(text, at));
        if (kind === 0) break;
        rest |= kind;
      }
      const all = first | rest;
      if (all & UNSPACED) this.words += (at - start) >> 1;
      else if (this.#isIdentifier(first, rest, at)) continue;
      else if (all & DIGIT) {
        if ((unit === 0x30 || unit === 0x55) && matchesAt(HEX_CODE, text, start)) this.identifiers++;
        continue;
      }
      const isCapitalised = first !== SMALL && (first !== CAPITAL || (rest & (SMALL | FOREIGN)) !== 0);
      const gap = start - runEnd;
      const mark = this.#unit(runEnd);
      if (gap === 1 && (mark === 0x20 || mark === 0x27 || mark === 0x2d)) {
        if (mark === 0x20) this.words++;
        if (this.words > SENTENCE_LEAD + 4 * this.syntax + 2 * this.identifiers) return;
        isPhrase ||= ++runWords >= PHRASE_WORDS || (isCapitalised && wasCapitalised);
      } else {
        runStart = start;
        runWords = 1;
        isPhrase = false;
      }
      isPhrase ||= (all & UNSPACED) !== 0;
      wasCapitalised = isCapitalised;
      runEnd = at;
      if (isPhrase) this.#addLiteral(runStart, at);
    }
  }

  /** Counts the word that ends at `end`, if its spelling or the mark after it makes it an identifier. */
  #isIdentifier(first: number, rest: number, end: number): boolean {
    const text = this.#text;
    const mark = this.#unit(end);
    if ((mark === 0x28 || mark === 0x5b) && first !== DIGIT && !text.startsWith("(s)", end)) {
      this.syntax++;
      return true;
    }
    const next = end + 1 < this.#end ? kindOf(this.#unit(end + 1)) : 0;
    const isJoined =
      first === DIGIT
        ? mark === 0x2e && next === DIGIT && this.#unit(end + 2) === 0x2e
        : (mark === 0x2e || mark === 0x2f) && (next === SMALL || next === JOINER);
    if (!isJoined && !((first | rest) & JOINER) && !(first === SMALL && rest & CAPITAL)) return false;
    this.identifiers++;
    return true;
  }

  /** Returns where to go on. */
  #readMark(at: number): number {
    const text = this.#text;
    const before = this.#unit(at - 1);
    const next = this.#unit(at + 1);
    switch (String.fromCharCode(unitAt(text, at))) {
      case '"':
      case "`":
        return this.#readString(at);
      case "'":
        // After a word it is an apostrophe, but for a prefix such as the b of b'…'.
        return at > 1 && kindOf(before) !== 0 && kindOf(this.#unit(at - 2)) !== 0 ? at + 1 : this.#readString(at);
      case "#":
        if (before > 0x20 || next !== 0x20) return at + 1;
        // With no word before it, this is not the sign in "room # 4".
        if (this.words === 0 && /[^A-Za-z\s]\s+$/.test(text.slice(Math.max(this.#start, at - 24), at)))
          this.identifiers++;
        return this.#readComment(at);
      case "/":
        if (before === 0x3a && next === 0x2f) return this.#skipAddress(at);
        if (next === 0x2f) return this.#readComment(at);
        return next === 0x2a && before <= 0x20 ? this.#readComment(at) : at + 1;
      case "@":
        return this.#skipAddress(at);
      case "-":
        if (next === 0x2d && before === 0x20) {
          if (this.#unit(at + 2) === 0x20 && this.syntax > 0) return this.#readComment(at);
          if (kindOf(this.#unit(at + 2)) === SMALL) this.identifiers++;
        } else if (before === 0x20 && kindOf(next) & LETTER && this.#unit(at + 2) === 0x20) this.identifiers++;
        else if (next === 0x3e && kindOf(before) & LETTER) this.syntax++;
        return at + 1;
      case ">":
        return kindOf(next) !== 0 && before !== 0x2d && before !== 0x3d ? this.#readElement(at + 1) : at + 1;
      case "=":
        if (before !== 0x3d && next !== 0x29 && next !== 0x3d) this.syntax++;
        else if (before !== 0x3d && next === 0x3d && this.#unit(at + 2) === 0x20) this.syntax++;
        return at + 1;
      case ":":
      case "&":
        if (next === this.#unit(at)) this.syntax++;
        return at + 1;
      case "$":
        if (kindOf(next) & (LETTER | JOINER) || next === 0x28) this.syntax++;
        return at + 1;
      case "{":
      case "}":
        this.syntax++;
        return at + 1;
      case ";":
        if (at + 1 === this.#end || next === 0x0d) this.syntax++;
        return at + 1;
      default:
        return at + 1;
    }
  }

  #skipAddress(at: number): number {
    matchesAt(ADDRESS_REST, this.#text, at);
    return ADDRESS_REST.lastIndex;
  }

  #readComment(at: number): number {
    this.#addLiteral(at, this.#end);
    return this.#end;
  }

  #readString(start: number): number {
    const text = this.#text;
    const quote = this.#unit(start);
    if (this.#unclosed !== "" && this.#unclosed.includes(text[start])) return start + 1;
    for (let at = start + 1; at < this.#end; at++) {
      const unit = unitAt(text, at);
      if (unit === 0x5c) at++;
      else if (unit === quote) {
        if (quote === 0x60) this.identifiers++;
        else if (start === this.#start && matchesAt(AFTER_ITEM, text, at + 1)) this.syntax++;
        if (at - start > 2) this.#addLiteral(start, at + 1);
        return at + 1;
      }
    }
    this.#unclosed += text[start];
    return start + 1;
  }

  /** The text of `<td>Ana</td>`. Its words are still counted, as those of a sentence. */
  #readElement(start: number): number {
    const text = this.#text;
    let at = start;
    while (at < this.#end && text[at] !== "<" && text[at] !== ">") at++;
    if (text.startsWith("</", at)) this.#addLiteral(start, at);
    return start;
  }

  #addLiteral(start: number, end: number): void {
    if (this.literals === NO_LITERALS) {
      this.literals = [{ start, end }];
      return;
    }
    const last = this.literals[this.literals.length - 1];
    if (start <= last.end || this.literals.length === MAX_LITERALS) last.end = Math.max(last.end, end);
    else this.literals.push({ start, end });
  }
}
