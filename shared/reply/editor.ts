import { percentEncoded, regexEscaped } from "../base/escapes.ts";
import { byStart, type Edit, isHighSurrogate, type Span } from "../base/text.ts";
import type { ReplyValue } from "../decide/call.ts";
import type { Marker } from "../decide/placeholders/markers.ts";
import { redactionOf } from "../decide/placeholders/placeholder.ts";
import { SecretSpotter } from "../detect/disguises/secret-spotter.ts";
import { shifted } from "../detect/disguises/unmasked-findings.ts";
import type { Finding, FindingStream } from "../detect/types.ts";
import type { Strategy } from "../policy/reply-schema.ts";
import { CallGuard, guardCodeBlock } from "./call-guard.ts";
import { CodeBlocks, type EditedFile } from "./code-blocks.ts";
import type { ReplyContext, Transcript } from "./context.ts";
import { cutKeyIn, RELEASED_CONTEXT_CHARS } from "./cut-key.ts";
import { InlineFiles } from "./inline-files.ts";
import { LiteralSpotter, MarkerSpotter } from "./spotters.ts";
import { inFormatOf } from "./stand-ins.ts";
import { editLacksSecret, holdsRedaction } from "./unusable.ts";
import type { Use } from "./use.ts";

export interface ReplyEdit extends Edit {
  /** On an edit that redacts. */
  strategy?: Strategy;
  restored?: ReplyValue;
  /** It lies in a code block that may be written to a file. */
  inFile?: boolean;
  /** That block, if it is plainly an edit. */
  file?: EditedFile;
}

/** Text that can no longer change, as the model wrote it, with its edits. Offsets count from the channel's start. */
export interface Release {
  offset: number;
  text: string;
  edits: ReplyEdit[];
}

const isMarker = (span: Finding | Marker): span is Marker => "canonical" in span;

/**
 * Works out the edits of one text as it arrives. Redactions and restorations are both found in the model's own words,
 * so a restored value is never scanned, and it holds back only what could still become one of them.
 */
export class Editor {
  readonly #context: ReplyContext;
  readonly #use: Use;
  readonly #finders: FindingStream[] = [];
  readonly #markers: MarkerSpotter | undefined;
  readonly #guard: CallGuard | undefined;
  readonly #code: CodeBlocks | undefined;
  readonly #transcript: Transcript | undefined;
  readonly #files = new InlineFiles();
  #spotted: (Finding | Marker)[] = [];
  #held = "";
  #lastReleased = "";
  #offset = 0;

  constructor(context: ReplyContext, use: Use) {
    const { rules, options } = context;
    this.#context = context;
    this.#use = use;
    if (use.kind !== "arguments" || !rules.restoresSecrets(use.tool)) {
      this.#finders.push(rules.detector.stream(rules.types));
      if (context.values.literals) this.#finders.push(new LiteralSpotter(context.values.literals));
      if (context.values.secretForms) this.#finders.push(new SecretSpotter(context.values.secretForms));
      if (options.condemned) this.#finders.push(new LiteralSpotter(options.condemned));
    }
    if (use.reasoning && options.spotQuotations) this.#finders.push(options.spotQuotations());
    if (use.kind === "arguments" && !options.countOnly && !context.repeating)
      this.#guard = new CallGuard(context, use.tool);
    if (use.kind === "text" && !use.json && !use.reasoning && !options.countOnly) this.#code = new CodeBlocks();
    const expectsMarkers = use.kind === "arguments" || context.values.size > 0 || context.mentions.anyPlaceholder;
    if (use.kind !== "sealed" && expectsMarkers && !options.countOnly)
      this.#markers = new MarkerSpotter(context.labels, context.values, context.rules.settings.restoreSecrets);
    if (options.keepTranscripts && !context.repeating) {
      this.#transcript = { use, text: "", incidents: [] };
      context.transcripts.push(this.#transcript);
    }
  }

  push(text: string, final: boolean): Release {
    this.#held += text;
    if (this.#transcript) this.#transcript.text += text;
    this.#guard?.read(text);
    this.#code?.read(text);
    this.#files.read(text);
    const offset = this.#offset;
    let settled = offset + this.#held.length;
    for (const finder of this.#finders) {
      const progress = final ? finder.end(text) : finder.push(text);
      for (const finding of progress.findings) this.#spotted.push(finding);
      settled = Math.min(settled, progress.settled);
    }
    if (final && this.#use.kind === "text" && !this.#use.json) this.#spotCutKey();
    if (this.#markers) {
      const progress = this.#markers.push(text, final);
      for (const marker of progress.markers) this.#spotted.push(marker);
      settled = Math.min(settled, progress.settled);
    }
    if (settled === offset) return { offset, text: "", edits: [] };
    // Half a character would not survive in a client that decodes each event by itself.
    if (!final && isHighSurrogate(this.#held.charCodeAt(settled - offset - 1))) settled--;

    const edits: ReplyEdit[] = [];
    if (this.#spotted.length > 0) settled = this.#editUpTo(settled, edits);
    const released = this.#held.slice(0, settled - offset);
    this.#held = this.#held.slice(settled - offset);
    this.#offset = settled;
    this.#lastReleased += released;
    if (this.#lastReleased.length > 2 * RELEASED_CONTEXT_CHARS)
      this.#lastReleased = this.#lastReleased.slice(-RELEASED_CONTEXT_CHARS);
    return { offset, text: released, edits };
  }

  #spotCutKey(): void {
    const key = cutKeyIn(this.#lastReleased, this.#held, this.#context.rules);
    if (key) this.#spotted.push(shifted(key, this.#offset));
  }

  /** Takes each run of overlapping spans that ends by `settled`. Returns where the text is settled for good. */
  #editUpTo(settled: number, edits: ReplyEdit[]): number {
    const spotted = this.#spotted.sort(byStart);
    let first = 0;
    while (first < spotted.length) {
      let next = first + 1;
      let end = spotted[first].end;
      while (next < spotted.length && spotted[next].start < end) end = Math.max(end, spotted[next++].end);
      if (end > settled) break;
      const isByChance = this.#files.holds({ start: spotted[first].start, end });
      if (!isByChance) this.#editRun(spotted.slice(first, next), edits);
      first = next;
    }
    this.#spotted = spotted.slice(first);
    return Math.min(settled, this.#spotted[0]?.start ?? settled);
  }

  /** Redaction comes first: a placeholder that a secret overlaps goes with it. */
  #editRun(run: (Finding | Marker)[], edits: ReplyEdit[]): void {
    const markers = run.filter(isMarker);
    const own: ReplyEdit[] = [];
    let next = 0;
    for (const finding of run) {
      if (isMarker(finding)) continue;
      while (next < markers.length && markers[next].end < finding.end) next++;
      if (markers[next]?.kind === "placeholder" && markers[next].start <= finding.start) continue;
      const edit = this.#redact(finding);
      const last = own.at(-1);
      if (edit && last && edit.start < last.end) last.end = Math.max(last.end, edit.end);
      else if (edit) own.push(edit);
    }
    const redacted = own.slice();
    next = 0;
    for (const marker of markers) {
      while (next < redacted.length && redacted[next].end <= marker.start) next++;
      const edit = redacted[next]?.start < marker.end ? undefined : this.#restore(marker);
      if (edit) own.push(edit);
    }
    for (const edit of own.sort(byStart)) edits.push(edit);
  }

  #restore(marker: Marker): ReplyEdit | undefined {
    const { start, end } = marker;
    const known = this.#context.values.behind(marker.canonical);
    const inFile = this.#isInFile(start);
    if (known && this.#context.mayReturn(known, this.#use)) {
      return {
        start,
        end,
        text: this.#written(known, marker),
        restored: known,
        inFile,
        file: this.#code?.fileAt(start),
      };
    }
    this.#guard?.leave(marker, known);
    if (inFile && !this.#context.repeating) guardCodeBlock(this.#context, marker, known);
    if (marker.certain && marker.kind !== "redaction") this.#context.noteUnrestored();
    // A stand-in would pass for a real value, and what the agent keeps has its brackets.
    return known && (marker.standIn || marker.bare) ? { start, end, text: known.placeholder } : undefined;
  }

  /** A model that has escaped a placeholder would have escaped the value. Only Markdown escapes an underscore. */
  #written({ value, type }: ReplyValue, marker: Marker): string {
    if (marker.encoding === "percent") return percentEncoded(value);
    if (marker.respelled) return inFormatOf(this.#textOf(marker), value, type);
    const isRegex = marker.encoding === "backslash" && !this.#textOf(marker).includes("\\_");
    return isRegex && this.#use.kind === "arguments" ? regexEscaped(value) : value;
  }

  #redact(finding: Finding): ReplyEdit | undefined {
    const value = this.#textOf(finding);
    const block = this.#code?.at(finding.start);
    const strategy = this.#context.strategyFor(finding, value, this.#use, block !== undefined);
    if (!strategy) return undefined;
    this.#transcript?.incidents.push({ finding, value, strategy });
    if (this.#guard) throw holdsRedaction(this.#use.tool);
    if (block === "edit" && !this.#context.repeating) throw editLacksSecret();
    const name = finding.type === "secret" && finding.rule !== "declared" ? finding.rule : finding.type;
    return { start: finding.start, end: finding.end, text: redactionOf(name), strategy };
  }

  /** Where agents are expected, any code may be written to disk. Elsewhere only what is plainly an edit. */
  #isInFile(offset: number): boolean {
    const block = this.#code?.at(offset);
    return block === "edit" || (block === "code" && this.#context.mayEditFiles(this.#use));
  }

  #textOf({ start, end }: Span): string {
    return this.#held.slice(start - this.#offset, end - this.#offset);
  }
}
