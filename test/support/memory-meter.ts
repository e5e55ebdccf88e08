import { EventEmitter, once } from "node:events";

/** In megabytes of heap plus buffers, garbage left out. */
export interface MemoryReading {
  /** The most since the reading before, in the middle of synchronous work too. */
  peak: number;
  live: number;
}

const STEP_MEGABYTES = 8;
const COLLECT_PATH = "/_test/collect";
const COLLECTED = "garbage collected";
const TRACE_LINE = /^\[\d+:(0x[\da-f]+)[\]:]/;

/**
 * Reads an isolate's memory from V8's trace of its collections. The cap on the heap is not enough: bytes, and the long
 * strings that workerd decodes, lie outside it. With these flags V8 collects everything after each 8 MB that is
 * allocated, so the peak is low by at most that much, and calls are slower.
 */
export class MemoryMeter {
  static readonly flags = [
    "--expose-gc",
    "--trace-gc",
    "--trace-gc-verbose",
    "--no-incremental-marking",
    "--single-threaded-gc",
    "--gc-global",
    `--max-semi-space-size=${STEP_MEGABYTES}`,
  ];

  /** An entry point that is `main` with one more route. A log line makes workerd flush the trace. */
  static entryAround = (main: string): string => `
    import worker from "./${main}";
    export * from "./${main}";
    export default { ...worker, fetch(request, ...rest) {
      if (!request.url.endsWith("${COLLECT_PATH}")) return worker.fetch(request, ...rest);
      gc(); gc();
      console.log("${COLLECTED}");
      return new Response();
    } };`;

  readonly #events = new EventEmitter();
  readonly #readings = new Map<string, MemoryReading>();
  /** The isolate of the last full collection. Miniflare's own Workers have others. */
  #isolate = "";
  #heapBefore = 0;
  #heap = 0;

  /** Takes a line of workerd's output, and says whether it was the meter's. */
  take(line: string): boolean {
    if (line === COLLECTED) {
      this.#events.emit("reading", this.#readings.get(this.#isolate));
      this.#readings.clear();
      return true;
    }
    const isolate = TRACE_LINE.exec(line)?.[1];
    if (!isolate) return false;
    const megabytes = Number(/(\d+) KB/.exec(line)?.[1]) * 0.001024;
    const before = /ms: Mark-Compact\D*([\d.]+)/.exec(line)?.[1];
    if (before) this.#heapBefore = Number(before) * 1.048576;
    else if (line.includes("All spaces")) this.#heap = megabytes;
    else if (line.includes("Backing store memory")) {
      // A long string may come and go between two collections, and shows only in what the second one starts with.
      const peak = Math.max(this.#heap, this.#heapBefore - STEP_MEGABYTES) + megabytes;
      const live = this.#heap + megabytes;
      this.#readings.set(isolate, { live, peak: Math.max(peak, this.#readings.get(isolate)?.peak ?? 0) });
      this.#isolate = isolate;
    }
    return true;
  }

  async read(url: string): Promise<MemoryReading> {
    const [[reading]] = await Promise.all([once(this.#events, "reading"), fetch(url + COLLECT_PATH)]);
    return reading;
  }
}
