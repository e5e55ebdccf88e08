import { Finder } from "./finder.ts";
import { Rulebook } from "./rulebook.ts";
import { UndressedStream } from "./streams/undressed-stream.ts";
import type { DetectionOptions, Detector } from "./types.ts";

/** A policy streams a few sets of types, so this is never reached in practice. */
const MAX_STREAM_FINDERS = 32;
const FINDER_BYTES = 2000;
/** The most that a detector keeps alive besides its rulebook. */
export const DETECTOR_BYTES = MAX_STREAM_FINDERS * FINDER_BYTES;

export interface TenantDetector extends Detector {
  readonly bytes: number;
  /** One with the same rulebook that leaves out more types, rules or finders. */
  without(names: readonly string[]): Detector;
}

/** Compiles a tenant's additions. The built-in rules are shared, so a detector without additions costs next to nothing. */
export function createDetector(options: DetectionOptions = {}): TenantDetector {
  const book = new Rulebook(options);
  return {
    ...detectorOf(book, book.disabled),
    bytes: book.bytes + DETECTOR_BYTES,
    without: (names) => detectorOf(book, new Set([...book.disabled, ...names])),
  };
}

function detectorOf(book: Rulebook, disabled: ReadonlySet<string>): Detector {
  const finder = new Finder(book, undefined, disabled);
  const streamFinders = new Map<string, Finder>();
  return {
    scan: (text, place) => finder.scan(text, place),
    stream(types) {
      const key = [...types].join();
      if (streamFinders.size > MAX_STREAM_FINDERS) streamFinders.clear();
      const streamFinder = streamFinders.get(key) ?? new Finder(book, new Set(types), disabled);
      streamFinders.set(key, streamFinder);
      return new UndressedStream(streamFinder);
    },
  };
}
