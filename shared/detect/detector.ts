import { Finder } from "./finder.ts";
import { Rulebook } from "./rulebook.ts";
import { UndressedStream } from "./streams/undressed-stream.ts";
import type { DetectionOptions, Detector } from "./types.ts";

/** What a detector keeps alive besides its rulebook, measured in workerd: a finder for texts and one for streams. */
export const DETECTOR_BYTES = 5500;

export interface TenantDetector extends Detector {
  readonly bytes: number;
  readonly secretBytes: number;
  /** One with the same rulebook that leaves out more types, rules or finders. */
  without(names: readonly string[]): Detector;
}

/** Compiles a tenant's additions. The built-in rules are shared, so a detector without additions costs next to nothing. */
export function createDetector(options: DetectionOptions = {}): TenantDetector {
  const book = new Rulebook(options);
  return {
    ...detectorOf(book, book.disabled),
    bytes: book.bytes + DETECTOR_BYTES,
    secretBytes: book.secretBytes,
    without: (names) => detectorOf(book, new Set([...book.disabled, ...names])),
  };
}

function detectorOf(book: Rulebook, disabled: ReadonlySet<string>): Detector {
  const finder = new Finder(book, undefined, disabled);
  /** A policy streams one set of types. */
  let streaming: { types: ReadonlySet<string>; finder: Finder } | undefined;
  return {
    contenders: book.contenders,
    scan: (text, place) => finder.scan(text, place),
    stream(types) {
      if (streaming?.types !== types) streaming = { types, finder: new Finder(book, new Set(types), disabled) };
      return new UndressedStream(streaming.finder);
    },
  };
}
