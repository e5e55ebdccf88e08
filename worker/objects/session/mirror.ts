import { sharedCache } from "../../../shared/base/memory.ts";
import type { PackedReplyValues } from "../../../shared/decide/reply-values.ts";
import { ReplyValues } from "../../../shared/reply/values.ts";
import type { Bookmark } from "./messages.ts";

const BYTES_PER_SESSION = 1000;
const BYTES_PER_PASSAGE = 80;

/** What this isolate knows of a session from one key's earlier calls. It may be out of date, or gone, at any time. */
class Mirror {
  #values = new ReplyValues();
  /** How far `#values` has followed the session, and under which policy. */
  #bookmark: Bookmark | undefined;
  #policy: string | undefined;

  get bytes(): number {
    return BYTES_PER_SESSION + this.#values.bytes;
  }

  /** Gives the bookmark to send, and the step that takes in the answer to that very message. */
  follow(policy: string): { bookmark?: Bookmark; advance(to: Bookmark, added: PackedReplyValues): ReplyValues } {
    const bookmark = this.#policy === policy ? this.#bookmark : undefined;
    const before = this.#values;
    const advance = (to: Bookmark, added: PackedReplyValues): ReplyValues => {
      const values = bookmark?.epoch === to.epoch ? before : new ReplyValues();
      // Of two calls that overtake each other, the later has brought all that the earlier would.
      if (values === this.#values && to.touches <= (this.#bookmark?.touches ?? -1)) return values;
      values.update(added);
      [this.#values, this.#bookmark, this.#policy] = [values, to, policy];
      return values;
    };
    return { bookmark, advance };
  }
}

const mirrors = sharedCache<string, Mirror>("sessionMirrors", ({ bytes }) => bytes);

/** Apart from the values, which may be large and the first to give way. Without these a history is scanned again. */
const passageIds = sharedCache<string, Set<string>>(
  "lookups",
  ({ size }) => BYTES_PER_SESSION + size * BYTES_PER_PASSAGE,
);

/** The ids of the passages that a session remembers. */
export const rememberedBy = (name: string): Set<string> => passageIds.get(name) ?? new Set();

export const mirrorNamed = (name: string): Mirror => mirrors.get(name) ?? new Mirror();

export function keepMirror(name: string, mirror: Mirror, remembered: Set<string>): void {
  // The cache weighs a value only when it is new to it.
  mirrors.delete(name);
  mirrors.set(name, mirror);
  passageIds.delete(name);
  passageIds.set(name, remembered);
}

/** Drops those of one session, whose names start alike. */
export function dropMirrors(prefix: string): void {
  for (const name of [...mirrors.keys()]) if (name.startsWith(prefix)) mirrors.delete(name);
}
