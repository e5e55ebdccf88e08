import { literally } from "../../base/escapes.ts";

/** Under such a key, an address is for a person's browser. */
const FOR_PEOPLE = /"[\w@.-]*(?:html|web|browser?|permalink|avatar|share|public)[\w@.-]*"\s*:\s*$/i;
const MAX_KEY_CHARS = 60;
const ADDRESS_HEADER = /^(?:(?:content-|operation-)?location|azure-asyncoperation)$/;

const escaped = (text: string): string => literally(text).replaceAll("/", "\\\\?/");

/**
 * Moves addresses from one base to another: an upstream's own to Weir's, or back. Either host might be taken for an
 * internal one and hidden, so a mark stands in for it while the text is decided:
 *
 *     https://crm.example/v2/users?page=2  ->  https://example.com/weir---/users?page=2  ->  https://weir.example/crm/users?page=2
 */
export class Links {
  readonly #from: string;
  readonly #to: string;
  readonly #mark: string;
  #hasMarked = false;

  constructor(from: string, to: string) {
    [this.#from, this.#to] = [from, to].map((base) => base.replace(/\/+$/, ""));
    // No shorter than what replaces it, so that a result keeps to its `maxLength`.
    this.#mark = "https://example.com/weir".padEnd(this.#to.length, "-");
  }

  /** Marks the addresses that begin a string of JSON, or an attribute or element of XML. */
  mark(text: string): string {
    if (!text.includes(this.#from.split("/")[2])) return text;
    const address = new RegExp(`(["'>])${escaped(this.#from)}(?=[/?#"'<\\\\])`, "g");
    return text.replace(address, (found, opening: string, at: number) => {
      if (FOR_PEOPLE.test(text.slice(Math.max(0, at - MAX_KEY_CHARS), at))) return found;
      this.#hasMarked = true;
      return opening + this.#mark;
    });
  }

  /** An address in a header may be relative to `asked`, the one that was called. */
  markHeader(name: string, value: string, asked: string): string {
    const marked = (address: string): string => {
      const whole = /^(?:\/(?![/\\])|\?)/.test(address) ? new URL(address, asked).href : address;
      if (!whole.startsWith(this.#from) || /^[^/?#]/.test(whole.slice(this.#from.length))) return address;
      this.#hasMarked = true;
      return this.#mark + whole.slice(this.#from.length);
    };
    if (name === "link") return value.replace(/(?<=<)[^<>]*(?=>)/g, marked);
    return ADDRESS_HEADER.test(name) ? marked(value) : value;
  }

  finish(text: string): string {
    return this.#hasMarked ? text.replaceAll(this.#mark, () => this.#to) : text;
  }
}
