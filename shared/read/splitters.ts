import { Buffer } from "node:buffer";
import { MAX_BODY_BYTES, MAX_JSON_DEPTH } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";

const [LINE_FEED, SPACE, QUOTE, COMMA, COLON, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] =
  Buffer.from('\n ",:\\[]{}');
const LONGEST_KEY = 32;

const isBlank = (bytes: Uint8Array): boolean => bytes.every((byte) => byte <= SPACE);

/** Cuts bytes into items as they arrive. It holds only the item that is under way. */
export abstract class Splitter {
  /** How much of that item has arrived. */
  pending = 0;
  #pieces: Uint8Array[] = [];

  abstract push(chunk: Uint8Array): Generator<Uint8Array>;
  abstract end(): Generator<Uint8Array>;

  protected hold(piece: Uint8Array): void {
    this.#pieces.push(piece);
    this.pending += piece.length;
    if (this.pending <= MAX_BODY_BYTES) return;
    throw new Refusal("too_large", `One line or request is over ${MAX_BODY_BYTES / 2 ** 20} MiB. Send less in each.`);
  }

  protected take(last: Uint8Array = new Uint8Array()): Uint8Array {
    this.hold(last);
    this.pending = 0;
    return Buffer.concat(this.#pieces.splice(0));
  }
}

/** Gives the lines that are not blank. */
export class LineSplitter extends Splitter {
  *push(chunk: Uint8Array): Generator<Uint8Array> {
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, start)) {
      const line = this.take(chunk.subarray(start, end));
      if (!isBlank(line)) yield line;
      start = end + 1;
    }
    this.hold(chunk.subarray(start));
  }

  end(): Generator<Uint8Array> {
    return this.push(Uint8Array.of(LINE_FEED));
  }
}

/**
 * Gives the items of one list in a JSON body, and keeps what stands around them. It follows only strings and brackets, so
 * each piece still has to be parsed. For the path `requests`:
 *
 *     {"a":1,"requests":[    {"x":1}    ,    {"x":2}    ],"b":2}
 *     head                   item            item       tail
 */
export class ListSplitter extends Splitter {
  /** Missing until the list has begun. A body without it is all tail. */
  head: Uint8Array | undefined;
  tail: Uint8Array | undefined;
  readonly #path: readonly RegExp[];
  /** For each open container, the key of the member that is being read. */
  readonly #keys: string[] = [];
  #string = "";
  #inString = false;
  #escaped = false;
  #inList = false;
  #hasItems = false;

  constructor(path: readonly RegExp[]) {
    super();
    this.#path = path;
  }

  *push(chunk: Uint8Array): Generator<Uint8Array> {
    const keys = this.#keys;
    let start = 0;
    for (let at = 0; at < chunk.length && (this.#inList || !this.head); at++) {
      const byte = chunk[at];
      if (this.#inString) {
        this.#inString = this.#escaped || byte !== QUOTE;
        this.#escaped = !this.#escaped && byte === BACKSLASH;
        if (!this.#inList && this.#inString && this.#string.length < LONGEST_KEY)
          this.#string += String.fromCharCode(byte);
      } else if (byte === QUOTE) [this.#inString, this.#string] = [true, ""];
      else if (byte === COLON && keys.length > 0) keys[keys.length - 1] = this.#string;
      else if (byte === OPEN_LIST && !this.#inList && this.#isAtPath()) {
        [this.head, this.#inList, start] = [this.take(chunk.subarray(start, at + 1)), true, at + 1];
      } else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
        if (keys.push("") > MAX_JSON_DEPTH) throw new Refusal("invalid_request", "The body is nested too deeply.");
      } else if (this.#inList && keys.length === this.#path.length && (byte === COMMA || byte === CLOSE_LIST)) {
        const item = this.take(chunk.subarray(start, at));
        this.#inList = byte === COMMA;
        this.#hasItems ||= this.#inList || !isBlank(item);
        if (this.#hasItems) yield item;
        start = this.#inList ? at + 1 : at;
      } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) keys.pop();
    }
    this.hold(chunk.subarray(start));
  }

  // biome-ignore lint/correctness/useYield: a list's last item ends at its bracket.
  *end(): Generator<Uint8Array> {
    if (this.#inList) throw new Refusal("invalid_request", "The body is not valid JSON: it ends inside its list.");
    this.tail = this.take();
  }

  #isAtPath(): boolean {
    return this.#keys.length === this.#path.length && this.#path.every((key, depth) => key.test(this.#keys[depth]));
  }
}
