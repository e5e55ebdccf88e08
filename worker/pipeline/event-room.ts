import { Buffer, isAscii } from "node:buffer";
import { MAX_BODY_BYTES } from "../../shared/base/limits.ts";
import { UNSAMPLED_BODY_BYTES, workBytesOf } from "../../shared/read/cost.ts";
import { Reservation, SMALL_BYTES } from "../platform/memory.ts";

/** Events shorter than this are within the isolate's margin, even on many streams at once. */
const LONG_EVENT_BYTES = 32 * 1024;
const BLANK_LINE = /\n\r?\n|\r\r/;

/** Counts a stream's long events like bodies: each arrives, waits for its turn, is worked on, and leaves. */
export class EventRoom {
  readonly #reservation: Reservation;
  /** The start of the event that is building up, which stands for the rest of it. */
  #start: Uint8Array[] = [];
  #bytes = 0;
  /** What those take as text. One character outside ASCII makes V8 take two bytes for all in its piece. */
  #textBytes = 0;
  /** A blank line may be cut in two. */
  #tail = "";

  constructor(tenant: string) {
    this.#reservation = new Reservation(tenant);
  }

  /** Waits, if need be, until there is room to take in the next piece of the stream, or with none its end. */
  before(piece: Uint8Array | undefined, text: string): Promise<void> | undefined {
    const before = this.#bytes;
    this.#bytes += piece?.length ?? 0;
    if (piece && before <= UNSAMPLED_BODY_BYTES) this.#start.push(piece);
    const endsEvent = !piece || BLANK_LINE.test(text) || BLANK_LINE.test(this.#tail + text.slice(0, 2));
    this.#tail = (this.#tail + text.slice(-2)).slice(-2);
    if (!endsEvent) {
      const textBefore = this.#textBytes;
      // A binary frame gives no text until it is whole.
      this.#textBytes += (text.length || piece.length) * (isAscii(piece) ? 1 : 2);
      return this.#bytes > LONG_EVENT_BYTES ? this.#arrive(textBefore) : undefined;
    }
    const cost = before > LONG_EVENT_BYTES ? workBytesOf(Buffer.concat(this.#start), this.#bytes) : 0;
    this.#forget();
    return cost > 0 ? this.#reservation.work(cost) : undefined;
  }

  /** The pieces so far have come to this text, which is kept until the client has taken it. */
  leaving({ length }: string): void {
    this.#forget();
    if (length > LONG_EVENT_BYTES) this.#reservation.leave(length);
    else this.release();
  }

  /** The last piece came to nothing, or what it came to has left. */
  settle(): void {
    if (this.#bytes === 0) this.release();
  }

  release(): void {
    this.#reservation.release();
  }

  async #arrive(textBefore: number): Promise<void> {
    // An event does not say how long it is, so it may be as long as any.
    if (textBefore <= SMALL_BYTES && this.#textBytes > SMALL_BYTES) await this.#reservation.expect(MAX_BODY_BYTES);
    await this.#reservation.arrived(this.#textBytes);
  }

  #forget(): void {
    this.#start.length = 0;
    this.#bytes = 0;
    this.#textBytes = 0;
  }
}
