import type { Match, Search } from "../../patterns/search.ts";
import { shifted } from "../disguises/unmasked-findings.ts";
import type { Source } from "../finder.ts";
import type { Finding } from "../types.ts";
import { History } from "./history.ts";

/** Runs every rule over one reading of a stream: the text as it comes, or unmasked. */
export class RuleReader {
  /** No later finding starts before this offset. */
  held = 0;
  readonly #sources: readonly Source[];
  readonly #searches: Search[];
  /** Whoever reads the findings has it forget. */
  readonly history: History;

  constructor(sources: readonly Source[], history: History, searches = sources.map((source) => source.stream())) {
    this.#sources = sources;
    this.#searches = searches;
    this.history = history;
  }

  fork(): RuleReader {
    const searches = this.#searches.map((search) => search.fork());
    return new RuleReader(this.#sources, new History(this.history.text, this.history.base), searches);
  }

  push(piece: string, last: boolean): Finding[] {
    const { history } = this;
    const findings: Finding[] = [];
    history.text += piece;
    this.held = history.end;
    for (let at = 0; at < this.#searches.length; at++) {
      const matches: Match[] = [];
      this.#searches[at].push(piece, last, matches);
      this.held = Math.min(this.held, this.#searches[at].held);
      for (const match of matches) {
        const finding = this.#sources[at].finding(shifted(match, -history.base), history.text, undefined, 0);
        if (finding) findings.push(shifted(finding, history.base));
      }
    }
    return findings;
  }
}
