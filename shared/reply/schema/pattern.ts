import { type AST, RegExpParser, RegExpSyntaxError } from "@eslint-community/regexpp";

const MAX_PATTERN_CHARS = 2000;
const STEPS_PER_CHAR = 200;
const WORD = /\w/;

class Undecided extends Error {}

type Places = ReadonlySet<number>;

/** Validators read a pattern with the `u` flag, which refuses some escapes that people write. */
export function syntaxOf(pattern: string): { syntax: AST.Pattern; flags: string } | undefined {
  for (const flags of pattern.length > MAX_PATTERN_CHARS ? [] : ["u", ""]) {
    try {
      const parser = new RegExpParser({ ecmaVersion: 2022 });
      return { syntax: parser.parsePattern(pattern, 0, pattern.length, { unicode: flags === "u" }), flags };
    } catch (error) {
      if (!(error instanceof RegExpSyntaxError)) throw error;
    }
  }
  return undefined;
}

/**
 * Follows all places at once, so it never backtracks: in "aab", `a*` leads from {0} to {0, 1, 2}, and `b` from there
 * to {3}. The detectors' engine cannot serve, since schemas look ahead by more than a character, as Zod's email does.
 */
class Matcher {
  readonly #chars: string[];
  readonly #flags: string;
  readonly #classes = new Map<AST.Node, RegExp>();
  #steps: number;

  constructor(text: string, flags: string) {
    this.#chars = [...text];
    this.#flags = flags;
    this.#steps = STEPS_PER_CHAR * (text.length + 100);
  }

  get everywhere(): Places {
    return new Set(Array(this.#chars.length + 1).keys());
  }

  ends(alternatives: readonly AST.Alternative[], from: Places): Places {
    const endsOf = ({ elements }: AST.Alternative): Places => elements.reduce((at, node) => this.#step(node, at), from);
    return new Set(alternatives.flatMap((alternative) => [...endsOf(alternative)]));
  }

  #step(node: AST.Element, from: Places): Places {
    if (from.size === 0) return from;
    this.#steps -= from.size;
    if (this.#steps < 0 || node.type === "Backreference") throw new Undecided();
    if (node.type === "Group" || node.type === "CapturingGroup") return this.ends(node.alternatives, from);
    if (node.type === "Quantifier") return this.#repeat(node, from);
    if (node.type === "Assertion") return new Set([...from].filter((at) => this.#holds(node, at)));
    return new Set([...from].filter((at) => this.#reads(node, this.#chars[at])).map((at) => at + 1));
  }

  #reads(node: AST.Element, char: string | undefined): boolean {
    if (char === undefined) return false;
    if (node.type === "Character") return char.codePointAt(0) === node.value;
    const set = this.#classes.get(node) ?? new RegExp(node.raw, this.#flags);
    this.#classes.set(node, set);
    return set.test(char);
  }

  #repeat({ element, min, max }: AST.Quantifier, from: Places): Places {
    let last = from;
    for (let count = 0; count < min && last.size > 0; count++) last = this.#step(element, last);
    const reached = new Set(last);
    for (let count = min; count < max && last.size > 0; count++) {
      last = new Set([...this.#step(element, last)].filter((at) => !reached.has(at)));
      for (const at of last) reached.add(at);
    }
    return reached;
  }

  #holds(node: AST.Assertion, at: number): boolean {
    switch (node.kind) {
      case "start":
        return at === 0;
      case "end":
        return at === this.#chars.length;
      case "word":
        return (WORD.test(this.#chars[at - 1] ?? "") !== WORD.test(this.#chars[at] ?? "")) !== node.negate;
      case "lookahead":
        return this.ends(node.alternatives, new Set([at])).size > 0 !== node.negate;
      case "lookbehind":
        return this.ends(node.alternatives, this.everywhere).has(at) !== node.negate;
    }
  }
}

/** Tests a caller's pattern in time linear in the text. Nothing comes back for one that cannot be tested so. */
export function matches(pattern: string, text: string): boolean | undefined {
  const parsed = syntaxOf(pattern);
  if (!parsed) return undefined;
  const matcher = new Matcher(text, parsed.flags);
  try {
    return matcher.ends(parsed.syntax.alternatives, matcher.everywhere).size > 0;
  } catch (error) {
    if (error instanceof Undecided) return undefined;
    throw error;
  }
}
