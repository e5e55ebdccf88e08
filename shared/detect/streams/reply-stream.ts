import { inOriginal, shifted } from "../disguises/unmasked-findings.ts";
import { createUnmasker } from "../disguises/unmasker.ts";
import type { Finder } from "../finder.ts";
import { Overlaps } from "../overlaps.ts";
import { isExample } from "../secrets/examples.ts";
import type { Finding, Progress } from "../types.ts";
import { CodeFences } from "./code-fences.ts";
import type { History } from "./history.ts";
import { RuleReader } from "./rule-reader.ts";
import { SentenceReader } from "./sentence-reader.ts";

/** Each reader says where its next finding could start at the earliest; the text before all of them is settled. */
export class ReplyStream {
  readonly #finder: Finder;
  readonly #history: History;
  readonly #fences = new CodeFences();
  readonly #overlaps: Overlaps;
  readonly #unmasker = createUnmasker();
  readonly #plain: RuleReader;
  /** Branches off from the plain reader at the first masked character. Most replies have none. */
  #unmasked: RuleReader | undefined;
  readonly #sentences: SentenceReader | undefined;
  #settled = 0;

  /** It adds to `history`, and leaves it to the caller to forget what is settled. */
  constructor(finder: Finder, history: History) {
    this.#history = history;
    this.#finder = finder;
    this.#overlaps = new Overlaps(finder.contenders);
    this.#plain = new RuleReader(finder.sources, history);
    this.#sentences = finder.readsProse ? new SentenceReader(finder) : undefined;
  }

  advance(piece: string, last: boolean): Progress {
    if (piece === "" && !last) return { settled: this.#settled, findings: [] };
    const unmasker = this.#unmasker;
    const { unfinished } = unmasker;
    const unmasked = unmasker.push(piece, last);
    if (unmasker.changed) this.#unmasked ??= this.#plain.fork();
    const text = this.#unmasked ? (unfinished + piece).slice(0, -unmasker.unfinished.length || undefined) : unmasked;
    this.#fences.push(text);

    for (const finding of this.#plain.push(text, last)) this.#add(finding);
    let complete = this.#plain.held;
    if (this.#unmasked) {
      for (const finding of this.#unmasked.push(unmasked, last)) this.#add(inOriginal(finding, unmasker));
      complete = Math.min(complete, unmasker.map.start(this.#unmasked.held));
      unmasker.map.forget(this.#unmasked.held);
      this.#unmasked.history.forget(this.#unmasked.held);
    }
    if (this.#sentences) {
      for (const finding of this.#sentences.push(text, last)) this.#add(finding);
      complete = Math.min(complete, this.#sentences.held);
    }

    const findings = this.#overlaps.take(complete);
    this.#settled = Math.max(this.#settled, Math.min(complete, this.#overlaps.held));
    this.#fences.forget(complete);
    return { settled: this.#settled, findings };
  }

  #add(finding: Finding): void {
    const { text, base } = this.#history;
    const local = shifted(finding, -base);
    if (!this.#finder.counts(local, text) || this.#fences.excuses(finding, text.slice(local.start, local.end))) return;
    if (!isExample(local, text)) this.#overlaps.add(finding);
  }
}
