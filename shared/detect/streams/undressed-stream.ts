import type { Undresser } from "../decoration/undress.ts";
import type { Finder } from "../finder.ts";
import type { FindingStream, Progress } from "../types.ts";
import { History } from "./history.ts";
import { ReplyStream } from "./reply-stream.ts";

/** Scans a stream without its decoration, and reports in the offsets of the stream as it came. */
export class UndressedStream implements FindingStream {
  readonly #undresser: Undresser;
  readonly #clean: ReplyStream;
  readonly #history = new History();

  constructor(finder: Finder) {
    this.#undresser = finder.undresser();
    this.#clean = new ReplyStream(finder, this.#history);
  }

  push(piece: string): Progress {
    return this.#advance(piece, false);
  }

  end(piece = ""): Progress {
    return this.#advance(piece, true);
  }

  #advance(piece: string, last: boolean): Progress {
    const undresser = this.#undresser;
    const history = this.#history;
    const text = undresser.push(piece, last);
    const clean = this.#clean.advance(text, last);
    const { findings, settled } = clean;
    if (!undresser.changed) {
      history.forget(settled);
      return clean;
    }
    const progress = {
      findings: undresser.inSource(findings, history.text, history.base, settled),
      settled: undresser.sourceOffset(settled),
    };
    history.forget(settled);
    undresser.forget(settled);
    return progress;
  }
}
