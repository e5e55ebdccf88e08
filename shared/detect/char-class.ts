/** Up to this length, a loop is done before a regular expression has started. */
const SHORT_CHARS = 24;
const IN = 1;
const OUT = 2;

/** A class of characters to look for in a great many short strings, such as a stream's tokens. */
export class CharClass {
  readonly #pattern: RegExp;
  /** What the pattern has said of each unit so far. */
  readonly #known = new Uint8Array(0x10000);

  /** `pattern` is a single class. */
  constructor(pattern: RegExp) {
    this.#pattern = pattern;
  }

  isIn(text: string): boolean {
    const { length } = text;
    if (length > SHORT_CHARS) return this.#pattern.test(text);
    const known = this.#known;
    for (let at = 0; at < length; at++) {
      const unit = text.charCodeAt(at);
      if (known[unit] === OUT) continue;
      known[unit] ||= this.#pattern.test(text[at]) ? IN : OUT;
      if (known[unit] === IN) return true;
    }
    return false;
  }
}
