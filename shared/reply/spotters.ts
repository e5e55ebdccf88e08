import type { ReplyValue } from "../decide/call.ts";
import { findMarkers, type Knows, type Marker } from "../decide/placeholders/markers.ts";
import type { Trie } from "../detect/known/trie.ts";
import type { Finding, FindingStream, Progress } from "../detect/types.ts";
import { withMailHosts } from "./mail-hosts.ts";
import { findStandIns } from "./stand-ins.ts";
import type { ReplyValues } from "./values.ts";

/** Finds placeholders and stand-ins in a stream. It keeps only the tail that could still become one. */
export class MarkerSpotter {
  readonly #labels: ReadonlySet<string>;
  readonly #values: ReplyValues;
  readonly #inFiles: boolean;
  readonly #knows: Knows = (placeholder) => this.#values.behind(placeholder) !== undefined;
  /** Starts one character early, which tells whether a word begins. */
  #tail = " ";
  #offset = -1;

  constructor(labels: ReadonlySet<string>, values: ReplyValues, inFiles = false) {
    this.#inFiles = inFiles;
    this.#labels = labels;
    this.#values = values;
  }

  push(text: string, final: boolean): { markers: Marker[]; settled: number } {
    const buffer = this.#tail + text;
    const offset = this.#offset;
    const values = this.#values;
    const found = findMarkers(buffer, this.#labels, 1, final, this.#knows);
    const scan = withMailHosts(buffer, values, final, found, this.#inFiles);
    const { markers, settled } = values.standIns ? findStandIns(buffer, values.standIns, final, scan) : scan;
    for (const marker of markers) {
      marker.start += offset;
      marker.end += offset;
    }
    this.#tail = buffer.slice(settled - 1);
    this.#offset += settled - 1;
    return { markers, settled: offset + settled };
  }
}

export type Literal = Pick<ReplyValue, "value" | "type" | "rule">;

/** Finds given texts in a stream, like the session's own secrets, whatever stands around them. */
export class LiteralSpotter implements FindingStream {
  readonly #literals: Trie<Literal>;
  #tail = "";
  #offset = 0;

  constructor(literals: Trie<Literal>) {
    this.#literals = literals;
  }

  push(text: string): Progress {
    return this.#advance(this.#tail + text, false);
  }

  end(text = ""): Progress {
    return this.#advance(this.#tail + text, true);
  }

  #advance(buffer: string, final: boolean): Progress {
    const findings: Finding[] = [];
    const candidates: Literal[] = [];
    let at = 0;
    for (; at < buffer.length; at++) {
      const unfinished = this.#literals.collect(buffer, at, candidates);
      let longest: Literal | undefined;
      for (let literal = candidates.pop(); literal; literal = candidates.pop()) {
        const { value } = literal;
        if (value.length > (longest?.value.length ?? 0) && buffer.startsWith(value, at)) longest = literal;
      }
      // 10.0.3.1 is not the start of 10.0.3.17.
      const after = longest?.type === "ip" ? buffer.charAt(at + longest.value.length) : undefined;
      if ((unfinished || after === "") && !final) break;
      if (after && /[\da-f]/i.test(after)) continue;
      if (!longest) continue;
      const start = this.#offset + at;
      findings.push({
        start,
        end: start + longest.value.length,
        type: longest.type,
        rule: longest.rule,
        confidence: 1,
      });
      at += longest.value.length - 1;
    }
    this.#tail = buffer.slice(at);
    this.#offset += at;
    return { findings, settled: this.#offset };
  }
}
