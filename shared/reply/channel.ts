import { applyEdits } from "../base/text.ts";
import { NOTE } from "../decide/note.ts";
import { askedIn, CLOSING_CHARS } from "../detect/answers/questions.ts";
import type { ReplyContext } from "./context.ts";
import { Editor, type Release } from "./editor.ts";
import type { Escaper } from "./escaping/escaper.ts";
import { blockEscaper, callEscaper } from "./escaping/programs.ts";
import { JsonLayer } from "./json-layer.ts";
import { NoteRemover } from "./note-remover.ts";
import { OffsetMap } from "./offsets.ts";
import type { RestoredLines } from "./restored-lines.ts";
import { Fitter } from "./schema/fitter.ts";
import { SentenceDropper } from "./sentences.ts";
import { UrlRestorer } from "./urls/restorer.ts";
import type { Use } from "./use.ts";

const AFTER_BRACKETS = /[^\s[{]/;

/** One text of a reply, whole or in pieces: the same pieces of code serve both, so cuts cannot matter. */
export class Channel {
  readonly #context: ReplyContext;
  readonly #use: Use;
  readonly #editor: Editor;
  readonly #urls: UrlRestorer | undefined;
  readonly #note: NoteRemover | undefined;
  readonly #blockEscaper: Escaper | undefined;
  readonly #callEscaper: Escaper | undefined;
  readonly #fitter: Fitter | undefined;
  readonly #lines: RestoredLines | undefined;
  readonly #offsets: OffsetMap | undefined;
  #sentences: SentenceDropper | undefined;
  #json: JsonLayer | undefined;
  /** The brackets and space that the text has opened with, while it could still turn out to be JSON. */
  #opening: { length: number; bracket: boolean } | undefined;
  /** The end of an answer that the provider keeps. */
  #closing: string | undefined;

  constructor(context: ReplyContext, use: Use) {
    this.#context = context;
    this.#use = use;
    this.#editor = new Editor(context, use);
    const isAnswer = use.kind === "text" && !use.json && !use.reasoning;
    if (use.kind !== "sealed" && context.values.size > 0) {
      const schema = context.schemaFor(use);
      this.#urls = new UrlRestorer(context, use);
      if (!context.mentions.holds(NOTE)) this.#note = new NoteRemover(use);
      if (use.kind === "arguments") this.#callEscaper = callEscaper(context, use);
      else if (isAnswer) this.#blockEscaper = blockEscaper(context);
      this.#fitter = schema && new Fitter(schema, use.tool);
      if (!context.repeating) this.#lines = context.followLines();
    }
    if (isAnswer && context.options.asked?.stored && !context.repeating) this.#closing = "";
    if (use.offsets) this.#offsets = new OffsetMap(use.offsets);
    if (use.json) this.#json = new JsonLayer(0);
    else if (use.kind === "text") this.#opening = { length: 0, bracket: false };
    // Signed reasoning keeps its redaction markers: they show, when it returns, that the original must be swapped back.
    const isProse = use.kind !== "arguments" && !use.json && !(use.kind === "sealed" && use.reasoning);
    if (isProse && this.#truncates("sentence")) this.#sentences = new SentenceDropper();
  }

  #truncates(what: "sentence" | "reply"): boolean {
    const { strategies, settings } = this.#context.rules;
    return settings.truncate === what && strategies.has("truncate");
  }

  /** Takes the next piece and returns what can be let out. */
  push(piece: string, final = false): string {
    if (this.#context.stopped && !this.#context.repeating) return "";
    if (this.#closing !== undefined) {
      this.#closing += piece;
      if (this.#closing.length > 2 * CLOSING_CHARS) this.#closing = this.#closing.slice(-CLOSING_CHARS);
      if (final) this.#context.noteStored({ asked: askedIn(this.#closing) });
    }
    if (this.#opening) this.#noticeJson(piece, this.#opening);
    let release = this.#editor.push(this.#json ? this.#json.decode(piece, final) : piece, final);
    if (this.#urls) release = this.#urls.push(release, final);
    if (this.#note) release = this.#note.push(release, final);
    if (this.#blockEscaper) release = this.#blockEscaper.push(release, final);
    this.#lines?.expect(release);
    if (this.#json) release = this.#json.encode(this.#drain(release), this.#use.json === true);
    else if (this.#sentences) release = this.#sentences.push(release, final);
    else if (release.edits.length > 0 && this.#use.kind !== "arguments" && this.#truncates("reply"))
      release = this.#stop(release);
    if (this.#callEscaper) release = this.#callEscaper.push(release, final);
    if (this.#fitter) release = this.#fitter.push(release, final);
    this.#offsets?.add(release);
    this.#lines?.push(release, this.#json !== undefined);
    if (final && this.#lines) this.#context.endLines(this.#lines);
    return release.edits.length === 0 ? release.text : applyEdits(release.text, release.edits, release.offset);
  }

  /** Where an offset of the model's text lies now, in the unit that the use asked for. */
  shift(offset: number, edge: "start" | "end"): number {
    return this.#offsets?.shift(offset, edge) ?? offset;
  }

  /** Structured output is JSON in a text field, and a restored quote or line break must not break it. */
  #noticeJson(piece: string, opening: { length: number; bracket: boolean }): void {
    const first = piece.search(AFTER_BRACKETS);
    opening.bracket ||= (first < 0 ? piece : piece.slice(0, first)).trim() !== "";
    if (first >= 0 && opening.bracket && piece[first] === '"') {
      this.#json = new JsonLayer(opening.length);
      if (this.#urls) this.#urls.tracker.isData = true;
    }
    if (first >= 0) this.#opening = undefined;
    opening.length += piece.length;
  }

  /** JSON has no sentences to drop, so the brackets that were held as the start of one go out with it. */
  #drain(release: Release): Release {
    const held = this.#sentences?.push({ offset: release.offset, text: "", edits: [] }, true);
    this.#sentences = undefined;
    return held ? { offset: held.offset, text: held.text + release.text, edits: release.edits } : release;
  }

  #stop(release: Release): Release {
    const { offset, text, edits } = release;
    const index = edits.findIndex((edit) => edit.strategy === "truncate");
    if (index < 0) return release;
    this.#context.stopped = true;
    return {
      offset,
      text,
      edits: [...edits.slice(0, index), { start: edits[index].start, end: offset + text.length, text: "" }],
    };
  }
}
