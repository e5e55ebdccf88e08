import { Finder } from "./finder.ts";
import { Rulebook } from "./rulebook.ts";
import { UndressedStream } from "./streams/undressed-stream.ts";
import type { DetectionOptions, Detector } from "./types.ts";

/** A policy streams a few sets of types, so this is never reached in practice. */
const MAX_STREAM_FINDERS = 32;
const FINDER_BYTES = 2000;

/** Compiles a tenant's additions. The built-in rules are shared, so a detector without additions costs next to nothing. */
export function createDetector(options: DetectionOptions = {}): Detector & { readonly bytes: number } {
  const book = new Rulebook(options);
  const finder = new Finder(book);
  const streamFinders = new Map<string, Finder>();
  return {
    bytes: book.bytes + MAX_STREAM_FINDERS * FINDER_BYTES,
    scan: (text, place) => finder.scan(text, place),
    stream(types) {
      const key = [...types].join();
      if (streamFinders.size > MAX_STREAM_FINDERS) streamFinders.clear();
      const streamFinder = streamFinders.get(key) ?? new Finder(book, new Set(types));
      streamFinders.set(key, streamFinder);
      return new UndressedStream(streamFinder);
    },
  };
}
