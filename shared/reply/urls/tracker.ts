import { Embeds, MAX_OPENER_CHARS } from "./embeds.ts";
import { BARE_HOST, isRegistrable } from "./hosts.ts";

const TAIL_CHARS = 300;
/** More than any authority. What is kept of a longer URL is only compared with others. */
export const MAX_URL_CHARS = 2048;

/** Where Markdown, HTML and CSS expect an address. */
const SLOT = `(?:\\]\\(\\s{0,4}<?|url\\(["']?|\\b(?:src|srcset|href|action|poster)\\s?=\\s?["']?\\s{0,4})`;
/** Each looks back from the character that settles it, and has no need of what follows. */
const STARTS = [
  "(?<contact>\\b(?:mailto|tel|sms):)",
  "(?<scheme>\\bhttps?:|\\b(?!file:)[a-z][a-z\\d+]{1,23}://)",
  `${SLOT}(?<disguised>[a-z/:]{0,8}[&\\\\])`,
  "\\]\\((?<relative>/)",
  `${SLOT}(?<slashes>//)`,
  `(?:^|//|[^\\w@./\\\\-])(?<host>${BARE_HOST}(?::\\d{1,5})?[/?])`,
  `(?:^|[\\s"'\`])(?<query>/\\w[^\\s"'?]{0,200}\\?)`,
];
const MARK = /[:/?&\\]/;
const START = new RegExp(`${MARK.source}(?<=${STARTS.join("|")})`, "gi");
const IN_LINK = /\]\(\s*$/;
const IN_ANGLES = /\]\(\s*<$/;
const IN_ATTRIBUTE = /\w\s?=\s?(["'])\s*$/;
/** `user.email?.trim()` is code, though `.email` is a domain's ending. */
const OPTIONAL_PROPERTY = /^(?!www\.)[^/?]*\.[a-z]{4,24}\?$/i;
const SENTENCE_MARKS = /[<>，。、；：！？）」】]/;

/** The URL that a text is in the middle of. */
export interface OpenUrl {
  /** A `relative` one stays on the page's host. A `disguised` one hides its start in entities or escapes. */
  kind: "web" | "mailto" | "tel" | "relative" | "disguised";
  /** Nothing says that it is an address, but that it starts like a host's name. */
  schemeless: boolean;
  /** What follows the scheme and its slashes. */
  rest: string;
  /** What ends it. */
  form: "link" | "enclosed" | "quoted" | "bare";
  opener: string;
  parentheses: number;
  /** A browser may fetch it with no click, as it does an image. */
  loadsItself: boolean;
}

function open(groups: Record<string, string>, text: string, embeds: Embeds): OpenUrl {
  const { contact, disguised, relative, query, host, scheme, slashes } = groups;
  const before = text.slice(0, -(contact ?? disguised ?? relative ?? query ?? host ?? scheme ?? slashes).length);
  const opener = IN_ATTRIBUTE.exec(before)?.[1] ?? (IN_ANGLES.test(before) ? ">" : undefined);
  const last = before.at(-1) ?? "";
  const form = opener ? "enclosed" : IN_LINK.test(before) ? "link" : /["'`]/.test(last) ? "quoted" : "bare";
  const schemeless = host !== undefined && !before.endsWith("//") && (form === "bare" || form === "quoted");
  const loadsItself = embeds.loadsAfter(before);
  const url = {
    rest: host ?? query ?? "",
    schemeless,
    form,
    opener: opener ?? last,
    parentheses: 0,
    loadsItself,
  } as const;
  if (contact) return { ...url, kind: /^m/i.test(contact) ? "mailto" : "tel" };
  return { ...url, kind: disguised ? "disguised" : (relative ?? query) ? "relative" : "web" };
}

/** Reads a text as it goes out, however it is cut, and knows whether its end lies in a URL. */
export class UrlTracker {
  url: OpenUrl | undefined;
  /** The text is JSON or a tool's input, where quotes and commas divide values. */
  isData: boolean;
  /** The text is a program, whose strings spell a line break as `\n`. */
  readonly #isProgram: boolean;
  readonly #embeds = new Embeds();
  #tail = "";
  /** How much of the tail `#embeds` has read. It reads only when a URL needs it, or the tail is cut. */
  #embedsRead = 0;

  constructor(isData: boolean, isProgram = false) {
    this.isData = isData;
    this.#isProgram = isProgram;
  }

  read(piece: string): void {
    const text = this.#tail + piece;
    // Most pieces of a stream are a word or two, in which no URL can start.
    let at = this.url || MARK.test(piece) ? this.#tail.length : text.length;
    while (at < text.length) {
      if (this.url) {
        // A label that is an address runs on into the address of its link or image.
        if (text[at] === "(" && text[at - 1] === "]") this.url.loadsItself ||= this.#embedsUpTo(text, at).hasImage;
        this.#extend(this.url, text[at++]);
        continue;
      }
      START.lastIndex = at;
      const found = START.exec(text);
      if (!found?.groups) break;
      at = START.lastIndex;
      // "Tel:" is a label.
      if (found.groups.contact === "Tel:" || found.groups.contact === "TEL:") continue;
      if (found.groups.query && !this.isData) continue;
      const url = open(found.groups, text.slice(Math.max(0, at - TAIL_CHARS), at), this.#embedsUpTo(text, at));
      if (!url.schemeless || isRegistrable(url.rest.split(MARK)[0].toLowerCase())) this.url = url;
    }
    this.#tail = text;
    if (text.length <= 2 * TAIL_CHARS) return;
    this.#embedsUpTo(text, text.length);
    [this.#tail, this.#embedsRead] = [text.slice(-TAIL_CHARS), TAIL_CHARS];
  }

  #embedsUpTo(text: string, end: number): Embeds {
    this.#embeds.read(text.slice(Math.max(0, this.#embedsRead - MAX_OPENER_CHARS), end));
    this.#embedsRead = end;
    return this.#embeds;
  }

  /** Whether this character would end the URL. */
  ends({ form, opener, rest, parentheses, schemeless }: OpenUrl, char: string): boolean {
    if (char === "." && schemeless && form === "bare" && OPTIONAL_PROPERTY.test(rest)) return true;
    if (form === "enclosed") return char === opener || (char === '"' && this.isData) || char === ">";
    if (char === ")" && parentheses === 0) return form === "link" || opener === "(";
    if (form === "link") return /\s/.test(char);
    const hasQuery = rest.includes("?");
    if (char === " ") return form === "bare" || !hasQuery;
    if (/\s/.test(char) || SENTENCE_MARKS.test(char) || (char === '"' && this.isData)) return true;
    if (form === "quoted") return char === opener;
    // The next cell of a table or a CSV.
    return /[,;|]/.test(char) && (char === opener || (this.isData && !hasQuery));
  }

  #extend(url: OpenUrl, char: string): void {
    const isSlash = char === "/" || char === "\\";
    const endsLine = this.#isProgram && "nrt".includes(char) && url.rest.endsWith("\\");
    if (endsLine || this.ends(url, char)) this.url = undefined;
    else if (isSlash && url.rest === "" && url.kind !== "disguised") url.kind = "web";
    else if (url.rest.length < MAX_URL_CHARS) url.rest += char;
    if (char === "(" || char === ")") url.parentheses += char === "(" ? 1 : -1;
  }
}
