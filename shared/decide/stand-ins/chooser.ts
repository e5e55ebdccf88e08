import { keyedHash, type TenantKeys } from "../../base/crypto.ts";
import { HashTable, hashText } from "../../base/hash-table.ts";
import { compact } from "../../base/text.ts";
import { canonicalOf } from "../../detect/known/canonical.ts";
import { lettersOf } from "../../detect/known/units.ts";
import type { EffectivePolicy } from "../../policy/effective.ts";
import type { Origin, Segment } from "../../read/types.ts";
import type { SessionState } from "../state.ts";
import type { Row, Vault } from "../vault/vault.ts";
import { Dice } from "./dice.ts";
import { emailAt, invent } from "./invent.ts";
import { isFamiliarWord, isLatin } from "./words.ts";

const MAX_MAILBOX_WORDS = 3;
const SHORTEST_NAME_BESIDE_INITIAL = 4;
const FAMILIAR_ATTEMPTS = 8;
/** After so many collisions a part takes its placeholder. */
const MAX_ATTEMPTS = 24;
/** A word, or in a script without spaces each three characters. */
const WORDS = /(?=([\u0e00-\u0e7f\u3040-\ud7af]{3}))|[a-z\u00c0-\u0dff]+|\d+/g;

const wordsIn = (text: string): string[] =>
  Array.from(text.toLowerCase().matchAll(WORDS), (match) => match[1] ?? match[0]);

const substituting = new WeakMap<EffectivePolicy, boolean>();

function substitutes(policy: EffectivePolicy): boolean {
  const answer =
    substituting.get(policy) ?? Object.values(policy.ladders).some((ladder) => ladder.includes("substitute"));
  substituting.set(policy, answer);
  return answer;
}

/** The known names that a word of a mailbox is made of: `varga`, `odilevarga`, `ovarga` or `odilev`. */
function namesIn(word: string, vault: Vault): Row[] {
  const rowOf = (name: string): Row | undefined => vault.canonicalRow(name, "person", true);
  const readings = [[word]];
  for (let cut = 2; cut < word.length - 1; cut++) readings.push([word.slice(0, cut), word.slice(cut)]);
  if (word.length > SHORTEST_NAME_BESIDE_INITIAL) readings.push([word.slice(1)], [word.slice(0, -1)]);
  for (const reading of readings) {
    const rows = reading.map(rowOf);
    if (rows.every((row) => row !== undefined)) return rows;
  }
  return [];
}

/** Gives parts their stand-ins during one call: the first that a part's hash makes which no text or other part has. */
export class StandInChooser {
  readonly #state: SessionState;
  readonly #keys: TenantKeys;
  readonly #policy: EffectivePolicy;
  /** The hashes of the words of the call's passages, as far as they have been read. */
  #words = new HashTable();
  #unread: (readonly Segment[])[] = [];

  constructor(state: SessionState, keys: TenantKeys, policy: EffectivePolicy) {
    this.#state = state;
    this.#keys = keys;
    this.#policy = policy;
  }

  forPassage(segments: readonly Segment[], origin: Origin): (part: Row) => string | undefined {
    const isDocument = origin === "document";
    // A document's stand-ins must not depend on its neighbours in the batch.
    if (isDocument) [this.#words, this.#unread] = [new HashTable(), []];
    this.#unread.push(segments);
    // A session's later calls no longer have this text, and must still keep clear of its words.
    if (!isDocument && substitutes(this.#policy)) this.#read();
    return (part) => this.#state.standIns.at(isDocument ? ~part : part) ?? this.#choose(part, isDocument);
  }

  #read(): void {
    const familiar: string[] = [];
    for (const { text } of this.#unread.splice(0).flat()) {
      for (const match of text.toLowerCase().matchAll(WORDS)) {
        const word = match[1] ?? match[0];
        if (this.#hasWord(word)) continue;
        this.#words.add(hashText(word), 0);
        if (isFamiliarWord(word) && !this.#state.standIns.hasSeen(word)) familiar.push(compact(word));
      }
    }
    if (familiar.length > 0) this.#state.apply(["seen", familiar]);
  }

  #hasWord(word: string): boolean {
    return this.#words.find(hashText(word)) !== undefined;
  }

  /** `odile.varga@…` with Odile Varga known gives `quinn.ramstone`, so that a model can still tell whose it is. */
  #ownerOf(email: string): string {
    const { vault, standIns } = this.#state;
    const words = email.slice(0, email.lastIndexOf("@")).match(/\p{L}{2,32}/gu) ?? [];
    const names = words
      .slice(0, MAX_MAILBOX_WORDS)
      .flatMap((word) => namesIn(lettersOf(word), vault))
      .flatMap((part) => standIns.at(part) ?? this.#choose(part, false) ?? []);
    return names.filter(isLatin).join(".").toLowerCase();
  }

  #choose(part: Row, isDocument: boolean): string | undefined {
    const { vault, standIns } = this.#state;
    const [value, kind, first] = [vault.text(part), vault.kind(part), vault.firstSpelling(part)];
    // Vectors are compared across sessions, so there a stand-in follows from the value alone.
    const seed = isDocument ? `${kind.type} ${canonicalOf(kind.type, value)}` : vault.id(first);
    const owner = kind.type === "email" && !isDocument ? this.#ownerOf(value) : "";
    this.#read();
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const dice = new Dice(keyedHash(this.#keys, "stand-in", `${attempt}`, seed));
      const familiar = !isDocument && attempt < FAMILIAR_ATTEMPTS;
      const text =
        familiar && owner ? emailAt(owner + dice.digits(attempt), value, dice) : invent(value, kind, dice, familiar);
      if (text === undefined) return undefined;
      const holder = standIns.holderOf(lettersOf(text));
      const isInText = wordsIn(text).every((word) => this.#hasWord(word) || (!isDocument && standIns.hasSeen(word)));
      const isTaken = holder === undefined ? isInText : holder !== first || standIns.isGiven(text);
      if (isDocument ? isInText : isTaken) continue;
      this.#state.apply(["standIn", isDocument ? ~part : part, text]);
      return text;
    }
    return undefined;
  }
}
