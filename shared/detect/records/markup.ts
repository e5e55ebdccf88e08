import { Tokenizer, type TokenizerCallbacks } from "htmlparser2";
import type { Span } from "../../base/text.ts";
import { asLabel, namesSecret } from "../context/labels.ts";
import { type Report, unwrapped } from "./field.ts";
import { roleOf } from "./key-roles.ts";
import { Page } from "./page.ts";

const SIGN = /<\/\w|\/>|<input /i;
const TABLE = /^(?:table|worksheet)$/;
const ROW = /^(?:tr|row)$/;
const CELL = /^(?:t[dh]|cell|entry)$/;
/** Their text is a title or an action, so it neither labels what follows nor answers what came before. */
const NO_FIELD = /^(?:h[1-6]|title|button|option|script|style|legend)$/;
const NAMING_ATTRIBUTE =
  /^(?:aria-label|placeholder|autocomplete|itemprop|data-(?:label|field|name)|resource-id|content-desc)$/;
const VALUE_ATTRIBUTE = /^(?:content|text)$/;

const ignore = (): void => {};

/** Turns the tokens of HTML or XML into what a page shows. No tree is built, so fragments and long documents do. */
class MarkupReader implements TokenizerCallbacks {
  readonly #text: string;
  readonly #page: Page;
  #tag = "";
  #attribute = "";
  #inName = false;
  #label: string | undefined;
  #value: Span | undefined;

  constructor(text: string, page: Page) {
    this.#text = text;
    this.#page = page;
  }

  onopentagname(start: number, end: number): void {
    this.#tag = this.#text.slice(start, end).toLowerCase();
    this.#label = this.#value = undefined;
    this.#inName ||= this.#tag === "name";
    if (TABLE.test(this.#tag)) this.#page.startTable();
    else if (ROW.test(this.#tag)) this.#page.endRow();
    else if (CELL.test(this.#tag)) this.#page.startCell(this.#tag === "th");
  }

  onattribname(start: number, end: number): void {
    this.#attribute = this.#text.slice(start, end);
  }

  onattribdata(start: number, end: number): void {
    const role = roleOf(this.#attribute);
    // Braces hold an expression of JSX or of a template.
    if (role === "value" || VALUE_ATTRIBUTE.test(this.#attribute))
      this.#value = this.#text[start] === "{" ? undefined : { start, end };
    else if (role === "label" || NAMING_ATTRIBUTE.test(this.#attribute))
      this.#label ??= asLabel(this.#text.slice(start, end));
  }

  /** An element may itself name its value, as FHIR's `<name><family value="…"/></name>` does. */
  #control(): void {
    const own = this.#value && asLabel(this.#inName ? `${this.#tag} name` : this.#tag);
    this.#page.control(this.#label ?? own, this.#value);
  }

  onopentagend(): void {
    if (this.#value || this.#tag === "input") this.#control();
    else if (this.#label) this.#page.label(this.#label);
  }

  onselfclosingtag(): void {
    this.#inName &&= this.#tag !== "name";
    if (this.#tag !== "br") this.#control();
  }

  onclosetag(start: number, end: number): void {
    const tag = this.#text.slice(start, end).toLowerCase();
    // An element that closes at once has no value for its label.
    if (this.#label && tag === this.#tag) this.#page.label(undefined);
    this.#tag = "";
    this.#inName &&= tag !== "name";
    if (ROW.test(tag) || TABLE.test(tag)) this.#page.endRow();
  }

  ontext(start: number, end: number): void {
    const span = unwrapped(this.#text, { start, end });
    if (span.start === span.end) return;
    this.#label = undefined;
    if (NO_FIELD.test(this.#tag)) this.#page.label(undefined);
    else if (this.#tag.includes(":") && namesSecret(this.#tag)) this.#page.control(this.#tag, span);
    else this.#page.text(span);
  }

  oncdata(start: number, end: number, closing: number): void {
    this.ontext(start, end - closing);
  }

  onend(): void {
    this.#page.end();
  }

  onattribentity = ignore;
  onattribend = ignore;
  oncomment = ignore;
  ondeclaration = ignore;
  onprocessinginstruction = ignore;
  ontextentity = ignore;
}

/** HTML and XML: tables, inputs, lists of terms, and elements that carry a name. */
export function readMarkup(text: string, report: Report): void {
  if (!SIGN.test(text)) return;
  const tokenizer = new Tokenizer(
    { xmlMode: true, decodeEntities: false },
    new MarkupReader(text, new Page(text, report)),
  );
  tokenizer.write(text);
  tokenizer.end();
}
