import { sharedCache } from "../../../shared/base/memory.ts";

interface Held {
  value: object;
  bytes: number;
}

const cache = sharedCache<object, Held>("sessions", ({ bytes }) => bytes);

/** What an object has read from its storage. The objects of an isolate share its memory, so it may have to be read again. */
export class Loaded<Value extends object> {
  get value(): Value | undefined {
    return cache.get(this)?.value as Value | undefined;
  }

  /** Call it again whenever the value has grown. */
  keep(value: Value, bytes: number): void {
    cache.set(this, { value, bytes });
  }

  drop(): void {
    cache.delete(this);
  }
}
