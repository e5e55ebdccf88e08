import { type AST, RegExpParser, RegExpSyntaxError } from "@eslint-community/regexpp";
import { type CharSet, complement, DIGIT, NOT_LINE_END, range, SPACE, union, WORD, withBothCases } from "./char-set.ts";

/** A pattern reduced to what an automaton needs. `^`, `$` and `\b` have become looks at one character. */
export type Pattern =
  | { kind: "char"; set: CharSet /** On a fixed ASCII character: the lowest unit that it matches. */; letter?: number }
  | { kind: "look"; set: CharSet; behind: boolean; negate: boolean }
  | { kind: "sequence"; items: Pattern[] }
  | { kind: "choice"; items: Pattern[] }
  | { kind: "repeat"; item: Pattern; min: number; max: number; lazy: boolean }
  | { kind: "value"; item: Pattern };

/** The message says why the pattern is refused and how to mend it. */
export class PatternError extends Error {}

const MAX_NESTING = 50;
const ESCAPES = { digit: DIGIT, word: WORD, space: SPACE };
const lenientParser = new RegExpParser({ ecmaVersion: 2018 });
const strictParser = new RegExpParser({ ecmaVersion: 2023, strict: true });

/** The lenient grammar, which allows a bare `]` or `{`, reads a pattern twice if it has a named group. */
function syntaxOf(source: string): AST.Pattern {
  try {
    return strictParser.parsePattern(source);
  } catch {
    return lenientParser.parsePattern(source);
  }
}

const look = (set: CharSet, behind: boolean, negate: boolean): Pattern => ({ kind: "look", set, behind, negate });
const sequence = (items: Pattern[]): Pattern => (items.length === 1 ? items[0] : { kind: "sequence", items });

// Most of any rule is plain letters, so all rules share their nodes.
const asciiChars = (widen: (set: CharSet) => CharSet): Pattern[] =>
  Array.from({ length: 128 }, (_, unit) => widen(range(unit, unit))).map((set) => ({
    kind: "char",
    set,
    letter: set[0],
  }));
const ASCII = asciiChars((set) => set);
const ASCII_ANY_CASE = asciiChars(withBothCases);

export function minLength(pattern: Pattern): number {
  switch (pattern.kind) {
    case "char":
      return 1;
    case "look":
      return 0;
    case "sequence":
      return pattern.items.reduce((sum, item) => sum + minLength(item), 0);
    case "choice":
      return Math.min(...pattern.items.map(minLength));
    case "repeat":
      return pattern.min * minLength(pattern.item);
    case "value":
      return minLength(pattern.item);
  }
}

function classMember(node: AST.Node): CharSet {
  if (node.type === "Character") {
    if (/^\\[pPk]$/.test(node.raw)) throw new PatternError(`${node.raw} is not supported; use a class like [a-zà-ÿ]`);
    return range(node.value, node.value);
  }
  if (node.type === "CharacterClassRange") return range(node.min.value, node.max.value);
  if (node.type !== "CharacterSet" || node.kind === "property") {
    throw new PatternError("a lookahead or lookbehind may hold one character or class only, like (?![\\w-])");
  }
  if (node.kind === "any") return NOT_LINE_END;
  return node.negate ? complement(ESCAPES[node.kind]) : ESCAPES[node.kind];
}

class Reducer {
  readonly #ignoreCase: boolean;
  readonly #sets: Map<string, CharSet>;
  #depth = 0;
  #loops = 0;
  hasValue = false;

  constructor(ignoreCase: boolean, sets: Map<string, CharSet>) {
    this.#sets = sets;
    this.#ignoreCase = ignoreCase;
  }

  choice(alternatives: AST.Alternative[]): Pattern {
    if (++this.#depth > MAX_NESTING) throw new PatternError(`groups nest over ${MAX_NESTING} deep; flatten them`);

    const items = alternatives.map(({ elements }) => sequence(elements.map((element) => this.#element(element))));

    this.#depth--;
    return items.length === 1 ? items[0] : { kind: "choice", items };
  }

  #element(node: AST.Element): Pattern {
    switch (node.type) {
      case "Backreference":
        throw new PatternError("back-references cannot be matched in linear time; write out each alternative");
      case "Assertion":
        return this.#assertion(node);
      case "Quantifier":
        return this.#repeat(node);
      case "Group":
      case "CapturingGroup": {
        const item = this.choice(node.alternatives);
        if (node.type === "Group" || node.name !== "value") return item;
        if (this.#loops > 0) throw new PatternError("the value group is repeated; move the repeat inside it");
        this.hasValue = true;
        return { kind: "value", item };
      }
      default:
        if (node.type !== "Character" || node.value >= 128 || node.raw[0] === "\\")
          return { kind: "char", set: this.#set(node) };
        return (this.#ignoreCase ? ASCII_ANY_CASE : ASCII)[node.value];
    }
  }

  #repeat({ element, min, max, greedy }: AST.Quantifier): Pattern {
    const loops = Number(max > 1);
    this.#loops += loops;
    const item = this.#element(element);
    this.#loops -= loops;
    return { kind: "repeat", item, min, max, lazy: !greedy };
  }

  #assertion(node: AST.Assertion): Pattern {
    switch (node.kind) {
      case "start":
      case "end":
        return look(NOT_LINE_END, node.kind === "start", true);
      case "word": {
        const side = (inWord: boolean): Pattern =>
          sequence([look(WORD, true, !inWord), look(WORD, false, inWord !== node.negate)]);
        return { kind: "choice", items: [side(true), side(false)] };
      }
      default: {
        const sets = node.alternatives.map((each) => this.#set(each.elements.length === 1 ? each.elements[0] : each));
        return look(union(sets), node.kind === "lookbehind", node.negate);
      }
    }
  }

  #set(node: AST.Node): CharSet {
    const key = `${this.#ignoreCase ? "i" : " "}${node.raw}`;
    const known = node.type === "Alternative" ? undefined : this.#sets.get(key);
    if (known) return known;
    const listed = node.type === "CharacterClass" ? union(node.elements.map(classMember)) : classMember(node);
    const cased = this.#ignoreCase ? withBothCases(listed) : listed;
    const set = node.type === "CharacterClass" && node.negate ? complement(cased) : cased;
    this.#sets.set(key, set);
    return set;
  }
}

/**
 * The value is the whole match, unless the source names a group so. A match that bypasses that group finds nothing.
 * Patterns that are given the same `sets` share their classes.
 */
export function parsePattern(source: string, ignoreCase = false, sets = new Map<string, CharSet>()): Pattern {
  try {
    const reducer = new Reducer(ignoreCase, sets);
    const item = reducer.choice(syntaxOf(source).alternatives);
    if (minLength(item) === 0) throw new PatternError("it matches empty text; require a character, as with + for *");
    return reducer.hasValue ? item : { kind: "value", item };
  } catch (error) {
    if (error instanceof RangeError) throw new PatternError(`groups nest over ${MAX_NESTING} deep; flatten them`);
    if (!(error instanceof RegExpSyntaxError)) throw error;
    const cause = error.message.slice(error.message.lastIndexOf(": ") + 2).toLowerCase();
    throw new PatternError(`${cause} at character ${error.index}; use JavaScript syntax, without slashes or flags`);
  }
}
