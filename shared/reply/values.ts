import type { ReplyValue } from "../decide/call.ts";
import { Trie } from "../detect/known/trie.ts";

/** The model never saw these values, so it can only have hit on a short or plain one by chance. */
const COULD_BE_CHANCE = /^(?:.{0,5}|\p{Ll}{6,11})$/su;

/** The values that replies to one key may restore or must keep out. It grows with the session, from call to call. */
export class ReplyValues {
  readonly types = new Set<string>();
  /** The secrets and internal hosts, which no pattern might know. */
  literals: Trie<ReplyValue> | undefined;
  chars = 0;
  readonly #byPlaceholder = new Map<string, ReplyValue>();
  readonly #given = new Set<string>();

  constructor(values: readonly ReplyValue[] = []) {
    this.update(values);
  }

  get size(): number {
    return this.#byPlaceholder.size;
  }

  /** Takes in new values, and new rights to known ones. */
  update(values: readonly ReplyValue[]): void {
    for (const known of values) {
      const { placeholder, value, type, returns } = known;
      const isNew = !this.#byPlaceholder.has(placeholder);
      this.#byPlaceholder.set(placeholder, known);
      if (returns === "everywhere") this.#given.add(value);
      if (!isNew) continue;
      this.types.add(type);
      this.chars += value.length;
      const hidden = type === "secret" || (type === "internal_host" && returns !== "everywhere");
      if (!hidden || COULD_BE_CHANCE.test(value)) continue;
      this.literals ??= new Trie();
      this.literals.add(value, known);
    }
  }

  behind(placeholder: string): ReplyValue | undefined {
    return this.#byPlaceholder.get(placeholder);
  }

  /** Whether the caller sent this value, and may have it back. */
  wasGiven(value: string): boolean {
    return this.#given.has(value);
  }
}
