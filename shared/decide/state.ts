import { KnownValues } from "../detect/known/known-values.ts";
import type { Units } from "../policy/price.ts";
import type { Origin, Rewrite } from "../read/types.ts";

/** A value that the session knows. */
export interface Entry {
  value: string;
  type: string;
  rule: string;
  placeholder: string;
  /** Where it was first seen. */
  origin: Origin;
  /** The upstream whose result it came from, if the caller did not bring it. */
  source?: string;
}

/** How a passage went to an upstream, so that it goes the same way again. */
export interface SentPassage {
  rewrite: Rewrite;
  /** The placeholder of each value in it, once for each time that it occurs. */
  values: string[];
  /** What sending it again costs when every occurrence is charged. */
  cost: Units;
}

/** One addition to a session. A session is the sum of its changes, which is also how it is stored. */
export type Change =
  | [kind: "scope", scope: string]
  | [kind: "subject", subject: string]
  | [kind: "value", entry: Entry]
  | [kind: "owner", keyId: string, placeholder: string]
  | [kind: "paid", recipient: string, placeholder: string, total: Units]
  | [kind: "spent", units: Units]
  | [kind: "granted", units: Units]
  | [kind: "used", grantOrAttempt: string]
  | [kind: "memo", history: string, passage: string, sent: SentPassage];

/** A table of tables, which saves joining two keys for every look-up. */
class Tables<T> {
  readonly #tables = new Map<string, Map<string, T>>();

  get(table: string, key: string): T | undefined {
    return this.#tables.get(table)?.get(key);
  }

  set(table: string, key: string, value: T): void {
    const found = this.#tables.get(table) ?? new Map<string, T>();
    this.#tables.set(table, found.set(key, value));
  }
}

/**
 * What a session knows and has spent. A decision works on a draft, which reads through to the session and only notes
 * its own changes, so a refusal leaves nothing behind.
 */
export class SessionState {
  /** A draft's changes, in order. */
  readonly changes: Change[] = [];
  readonly known: KnownValues;
  readonly types: Set<string>;
  scope: string | undefined;
  subject: string | undefined;
  spent: Units;
  granted: Units;
  valueCount: number;
  passageCount: number;
  readonly #parent: SessionState | undefined;
  readonly #byValue = new Map<string, Entry>();
  readonly #byPlaceholder = new Map<string, Entry>();
  readonly #owners = new Tables<true>();
  readonly #paid = new Tables<Units>();
  readonly #sent = new Tables<SentPassage>();
  readonly #used = new Set<string>();
  /** The placeholder of each value that was learned, claimed or paid for, in order. */
  readonly #touched: string[] = [];

  constructor(parent?: SessionState) {
    this.#parent = parent;
    this.known = new KnownValues(parent?.known);
    this.types = new Set(parent?.types);
    this.scope = parent?.scope;
    this.subject = parent?.subject;
    this.spent = parent?.spent ?? 0;
    this.granted = parent?.granted ?? 0;
    this.valueCount = parent?.valueCount ?? 0;
    this.passageCount = parent?.passageCount ?? 0;
  }

  draft(): SessionState {
    return new SessionState(this);
  }

  entryFor(value: string): Entry | undefined {
    return this.#parent?.entryFor(value) ?? this.#byValue.get(value);
  }

  entryBehind(placeholder: string): Entry | undefined {
    return this.#parent?.entryBehind(placeholder) ?? this.#byPlaceholder.get(placeholder);
  }

  entries(): Entry[] {
    return [...(this.#parent?.entries() ?? []), ...this.#byPlaceholder.values()];
  }

  get touches(): number {
    return (this.#parent?.touches ?? 0) + this.#touched.length;
  }

  /** On a draft: the values that anything has happened to since the session's `touches` was this. */
  entriesSince(touches: number): Entry[] {
    const placeholders = new Set([...(this.#parent ? this.#parent.#touched.slice(touches) : []), ...this.#touched]);
    return [...placeholders].map((placeholder) => this.entryBehind(placeholder) as Entry);
  }

  owns(keyId: string, placeholder: string): boolean {
    return this.#parent?.owns(keyId, placeholder) || this.#owners.get(keyId, placeholder) === true;
  }

  paid(recipient: string, placeholder: string): Units {
    return this.#paid.get(recipient, placeholder) ?? this.#parent?.paid(recipient, placeholder) ?? 0;
  }

  sent(history: string, passage: string): SentPassage | undefined {
    return this.#sent.get(history, passage) ?? this.#parent?.sent(history, passage);
  }

  hasUsed(grantOrAttempt: string): boolean {
    return this.#parent?.hasUsed(grantOrAttempt) || this.#used.has(grantOrAttempt);
  }

  apply(change: Change): void {
    if (this.#parent) this.changes.push(change);
    switch (change[0]) {
      case "scope":
      case "subject":
        this[change[0]] = change[1];
        break;
      case "spent":
      case "granted":
        this[change[0]] += change[1];
        break;
      case "value":
        this.#learn(change[1]);
        break;
      case "owner":
        this.#owners.set(change[1], change[2], true);
        this.#touched.push(change[2]);
        break;
      case "paid":
        this.#paid.set(change[1], change[2], change[3]);
        this.#touched.push(change[2]);
        break;
      case "used":
        this.#used.add(change[1]);
        break;
      case "memo":
        this.#sent.set(change[1], change[2], change[3]);
        this.passageCount++;
    }
  }

  #learn(entry: Entry): void {
    this.valueCount++;
    this.#touched.push(entry.placeholder);
    this.types.add(entry.type);
    this.#byPlaceholder.set(entry.placeholder, entry);
    // A value from the subject's vault may already be here under another placeholder, which stays its first.
    if (this.entryFor(entry.value)) return;
    this.#byValue.set(entry.value, entry);
    this.known.add(entry.value, entry.type, entry.rule);
  }
}
