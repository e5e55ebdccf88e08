import type { ReplyValue } from "../decide/call.ts";
import { parsePlaceholder } from "../decide/placeholders/placeholder.ts";
import type { PackedReplyValues, ReplyKind } from "../decide/reply-values.ts";
import { respellingsOf } from "../decide/stand-ins/spellings.ts";
import { SecretForms } from "../detect/disguises/secret-forms.ts";
import { isInternalAddress } from "../detect/identifiers/network.ts";
import { Trie } from "../detect/known/trie.ts";
import type { Literal } from "./spotters.ts";
import { StandInPieces } from "./stand-in-pieces.ts";
import type { StandIn } from "./stand-ins.ts";
import { ValueTable } from "./value-table.ts";

/** The model never saw these values, so it can only have hit on a short or plain one by chance. */
const COULD_BE_CHANCE = /^(?:.{0,5}|\p{Ll}{6,11})$/su;
/** The same for a part of a secret, which may be a word with a capital. */
const MIN_TELLING_PART_CHARS = 16;
const BYTES_PER_TRIE_KEY = 400;

const labelIn = (placeholder: string): string => parsePlaceholder(placeholder)?.label ?? "";

/** The values that replies to one key may restore or must keep out. It grows with the session, from call to call. */
export class ReplyValues {
  readonly types = new Set<string>();
  /** The secrets and internal hosts, which no pattern might know. */
  literals: Trie<Literal> | undefined;
  /** Of the secrets that the model has seen, and so could disguise. */
  secretForms: SecretForms | undefined;
  readonly #table = new ValueTable();
  readonly #standIns = new Set<string>();
  /** Their look-up is built when a reply first needs it, which one of vectors never does. */
  readonly #unlisted: PackedReplyValues["standIns"] = [];
  #standInTrie: Trie<StandIn> | undefined;
  /** Missing until there is a stand-in. */
  pieces: StandInPieces | undefined;
  #trieKeys = 0;
  #under: ReplyValues | undefined;

  constructor(values?: PackedReplyValues) {
    if (values) this.update(values);
  }

  get size(): number {
    return this.#table.size + this.#standIns.size + (this.#under?.size ?? 0);
  }

  /** About how much memory it keeps alive. */
  get bytes(): number {
    return (
      this.#table.bytes + (this.secretForms?.bytes ?? 0) + BYTES_PER_TRIE_KEY * (this.#trieKeys + this.#standIns.size)
    );
  }

  get standIns(): Trie<StandIn> | undefined {
    if (this.#under?.standIns) return this.#under.standIns;
    if (this.#unlisted.length === 0) return this.#standInTrie;
    for (const [text, placeholder] of this.#unlisted.splice(0)) {
      this.#standInTrie ??= new Trie();
      for (const spelling of new Set([text, ...respellingsOf(text, labelIn(placeholder))])) {
        this.#standInTrie.add(spelling, { text: spelling, placeholder, respelled: spelling !== text });
        this.#trieKeys++;
      }
    }
    return this.#standInTrie;
  }

  /** Takes in new values, and new rights to known ones. */
  update(values: PackedReplyValues): void {
    this.#table.update(values, (row, kind) => this.#noteNew(row, kind));
    for (const [secret, rule] of values.seenSecrets ?? []) {
      this.secretForms ??= new SecretForms();
      this.secretForms.add(secret, rule);
    }
    for (const standIn of values.standIns) {
      const [text, placeholder] = standIn;
      if (this.#standIns.has(text)) continue;
      this.#standIns.add(text);
      this.#unlisted.push(standIn);
      this.pieces ??= new StandInPieces();
      this.pieces.add(text, labelIn(placeholder));
    }
  }

  /** A view with room for more, for one reply. A session's own values are shared by its calls, and stay as they are. */
  extended(more: readonly PackedReplyValues[]): ReplyValues {
    const view = new ReplyValues();
    for (const values of more) view.update(values);
    for (const type of this.types) view.types.add(type);
    view.#under = this;
    return Object.assign(view, { literals: this.literals ?? view.literals, pieces: this.pieces ?? view.pieces });
  }

  behind(placeholder: string): ReplyValue | undefined {
    return this.#under?.behind(placeholder) ?? this.#table.behind(placeholder);
  }

  /** Each whose text is known here. */
  *all(): Generator<ReplyValue> {
    for (let row = 0; row < this.#table.size; row++) {
      const known = this.#table.at(row);
      if (known.value !== "") yield known;
    }
  }

  /** Whether the caller sent this value, and may have it back. */
  wasGiven(value: string): boolean {
    return this.#table.has(value, ({ returns }) => returns === "everywhere") || this.#under?.wasGiven(value) === true;
  }

  #noteNew(row: number, { type, role, returns }: ReplyKind): void {
    this.types.add(type);
    if (type !== "secret" && ((type !== "internal_host" && type !== "ip") || returns === "everywhere")) return;
    const known = this.#table.at(row);
    if (type !== "secret" && !isInternalAddress(type, known.value)) return;
    if (COULD_BE_CHANCE.test(known.value) || (role === "part" && known.value.length < MIN_TELLING_PART_CHARS)) return;
    this.literals ??= new Trie();
    this.literals.add(known.value, known);
    this.#trieKeys++;
  }
}
