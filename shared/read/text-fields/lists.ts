import type { Span } from "../../base/text.ts";
import { isAt } from "../../detect/records/field.ts";

/** A string, a bracket, a comma before an item, or the end of a sentence. */
const TOKEN = /(?<!\w)[bruN]?(?:"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?)|[[\](){}]|,(?! ?[\])])|[.?!](?=\s)/g;
const ONLY_NAMES = /^[\p{L}\w\s,.'"`-]*$/u;
/** Whatever their width, these are rows. */
const CALLED_ROWS = /\b(?:rows?|data|records|results?)\W{0,4}[[(]|\bvalues\W{0,4}\[[[(]/i;
const OPENS_ROWS = /\s{0,40}(?:[[(:]|VALUES\b|FROM stdin)/iy;
const LIST_LIMIT_CHARS = 2000;

interface List extends Span {
  width: number;
  sentence: number;
  hasStrings: boolean;
}

/** The lists in brackets of one text, read once, to tell a header from names that a message lists. */
export class Lists {
  readonly #text: string;
  /** Those that stand among words, in order. One inside another is part of printed data. */
  readonly #outermost: List[] = [];
  /** Where the last list of each width starts: of any that holds strings, and of any in each sentence. */
  readonly #last = new Map<string, number>();
  readonly #hasRows: boolean;
  #next = 0;

  constructor(text: string) {
    this.#text = text;
    const open: List[] = [];
    let sentence = 0;
    for (const { 0: token, index } of text.matchAll(TOKEN)) {
      const list = open.at(-1);
      if ("[({".includes(token)) open.push({ start: index, end: index, width: 1, sentence, hasStrings: false });
      else if (!list) sentence += Number(".?!".includes(token));
      else if (token === ",") list.width++;
      else if ("])}".includes(token)) {
        open.pop();
        list.end = index + 1;
        if (open.length === 0) this.#outermost.push(list);
        this.#last.set(`${list.width} ${sentence}`, list.start);
        if (list.hasStrings) this.#last.set(`${list.width}`, list.start);
      } else list.hasStrings ||= token.length > 1;
    }
    // A row that was cut short has no width to go by.
    this.#hasRows = open.length > 0 || CALLED_ROWS.test(text);
  }

  /** Whether rows may stand under the list that holds this name. Names are asked about in order. */
  mayHeadRows(name: Span): boolean {
    while (this.#outermost[this.#next]?.end <= name.start) this.#next++;
    const list = this.#outermost[this.#next];
    if (this.#hasRows || !list || list.start > name.start || list.end - list.start > LIST_LIMIT_CHARS) return true;
    const { start, end, width, sentence } = list;
    if (!ONLY_NAMES.test(this.#text.slice(start + 1, end - 1)) || isAt(OPENS_ROWS, this.#text, end)) return true;
    return [`${width}`, `${width} ${sentence}`].some((key) => (this.#last.get(key) ?? 0) >= end);
  }
}
