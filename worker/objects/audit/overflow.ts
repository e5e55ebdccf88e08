/** An object holds 10 GB. The rest is for the index to catch up, and for the calls that are under way. */
const FULL_BYTES = 9_000_000_000;
/** A shard takes calls again once retention has brought it down to this. */
const ROOMY_BYTES = 7_000_000_000;
const KEY = "overflow:v1";

/** From one time up to another, which is missing while the shard is still full. */
type Span = [from: number, to?: number];

/**
 * Says which records a full shard hands on to the next. That goes by when a call began, so that its first copy and its final
 * record meet in one shard, whenever each of them arrives.
 */
export class Overflow {
  readonly #storage: DurableObjectStorage;
  #spans: Span[];
  #lastHandedOn = 0;

  constructor(storage: DurableObjectStorage) {
    this.#storage = storage;
    this.#spans = storage.kv.get<Span[]>(KEY) ?? [];
  }

  get #open(): Span | undefined {
    const last = this.#spans.at(-1);
    return last?.length === 1 ? last : undefined;
  }

  get hasJustFilled(): boolean {
    return !this.#open && this.#storage.sql.databaseSize >= FULL_BYTES;
  }

  begin(from: number): void {
    if (!this.#open) this.#save([...this.#spans, [from]]);
  }

  endIfRoomy(): void {
    const open = this.#open;
    if (!open || this.#storage.sql.databaseSize > ROOMY_BYTES) return;
    this.#save(this.#spans.with(-1, [open[0], Math.max(Date.now(), this.#lastHandedOn) + 1]));
  }

  handsOn(at: number): boolean {
    const isIn = this.#spans.some(([from, to = Number.POSITIVE_INFINITY]) => from <= at && at < to);
    if (isIn) this.#lastHandedOn = Math.max(this.#lastHandedOn, at);
    return isIn;
  }

  #save(spans: Span[]): void {
    this.#storage.kv.put(KEY, spans);
    this.#spans = spans;
  }
}
