import { Column } from "../base/column.ts";
import { bytesOfText } from "../base/text.ts";
import { aliasOf } from "../detect/known/alias.ts";
import { canonicalOf } from "../detect/known/canonical.ts";
import { KnownValues } from "../detect/known/known-values.ts";
import type { Units } from "../policy/price.ts";
import type { Asked, Change, Entry, Listing, SentPassage } from "./changes.ts";
import { type Id, parsePlaceholder } from "./placeholders/placeholder.ts";
import { StandInBook } from "./stand-ins/book.ts";
import { RowSet } from "./vault/row-set.ts";
import { ERASED, type Kind, type PlacedPart, type Row, Vault } from "./vault/vault.ts";

export type { Change, Entry } from "./changes.ts";

/** The rule under which a stand-in is known. */
export const STAND_IN = "stand-in";

const BYTES_WHEN_EMPTY = 3000;
const BYTES_PER_MAP_ENTRY = 48;
const BYTES_PER_PASSAGE = 150;

function tableIn<T>(tables: Map<string, T>, name: string, create: () => T): T {
  const table = tables.get(name) ?? create();
  tables.set(name, table);
  return table;
}

/**
 * What a session knows and has spent. A decision works on a draft, which reads through to the session and only notes
 * its own changes, so a refusal leaves nothing behind.
 */
export class SessionState {
  readonly vault: Vault;
  readonly known: KnownValues;
  readonly standIns: StandInBook;
  readonly types: Set<string>;
  scope: string | undefined;
  subject: string | undefined;
  spent: Units;
  granted: Units;
  /** Not counting parts. */
  valueCount: number;
  passageCount: number;
  readonly #parent: SessionState | undefined;
  /** A draft's changes, but for rows, owners and charges, which their tables hold. */
  readonly #noted: Change[] = [];
  readonly #owned = new Map<string, RowSet>();
  readonly #paid = new Map<string, Map<Row, Units>>();
  readonly #sent = new Map<string, Map<string, SentPassage & { number?: number }>>();
  readonly #listings = new Map<SentPassage, Listing>();
  readonly #asked = new Map<string, Asked>();
  readonly #used = new Set<string>();
  /** Each row that was learned, claimed, paid for or given a stand-in, in order. */
  readonly #touched = new Column();
  #otherBytes = BYTES_WHEN_EMPTY;

  constructor(parent?: SessionState) {
    this.#parent = parent;
    this.vault = new Vault(parent?.vault);
    this.known = new KnownValues(parent?.known);
    this.standIns = new StandInBook(parent?.standIns);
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

  /** A draft's changes. */
  get changes(): Change[] {
    const changes: Change[] = this.vault.stored().map((rows) => ["rows", rows]);
    for (const [keyId, rows] of this.#owned) changes.push(["owned", keyId, [...rows]]);
    for (const [recipient, totals] of this.#paid) changes.push(["charged", recipient, [...totals]]);
    return changes.concat(this.#noted);
  }

  /** Those of a draft's changes that are not about its values. */
  get noted(): readonly Change[] {
    return this.#noted;
  }

  /** About how much memory it keeps alive. */
  get bytes(): number {
    let bytes = this.#otherBytes + this.vault.bytes + this.known.bytes + this.standIns.bytes + this.#touched.bytes;
    bytes += BYTES_PER_MAP_ENTRY * this.#listings.size;
    for (const rows of this.#owned.values()) bytes += rows.bytes;
    for (const totals of this.#paid.values()) bytes += BYTES_PER_MAP_ENTRY * totals.size;
    return bytes;
  }

  get touches(): number {
    return (this.#parent?.touches ?? 0) + this.#touched.length;
  }

  countsByType(): Record<string, number> {
    const counts = new Map<string, number>();
    for (let row = 0; row < this.vault.size; row++) {
      const { role, type } = this.vault.kind(row);
      if (role !== "part" && !this.vault.isErased(row)) counts.set(type, (counts.get(type) ?? 0) + 1);
    }
    return Object.fromEntries(counts);
  }

  rowBehind(placeholder: string): Row | undefined {
    const id = parsePlaceholder(placeholder)?.id;
    return id === undefined ? undefined : this.vault.rowWithId(id);
  }

  entryBehind(placeholder: string): Entry | undefined {
    const row = this.rowBehind(placeholder);
    return row === undefined ? undefined : this.entryAt(row);
  }

  entryAt(row: Row): Entry {
    const { type, rule, origin, source } = this.vault.kind(row);
    return { value: this.vault.text(row), type, rule, placeholder: this.vault.placeholder(row), origin, source };
  }

  /** On a draft: the rows that anything has happened to since the session's `touches` was this. */
  rowsSince(touches: number): RowSet {
    const rows = new RowSet();
    const earlier = this.#parent ? this.#parent.#touched : new Column();
    for (let index = touches; index < earlier.length; index++) rows.add(earlier.get(index));
    for (let index = 0; index < this.#touched.length; index++) rows.add(this.#touched.get(index));
    return rows;
  }

  owns(keyId: string, row: Row): boolean {
    return this.#owned.get(keyId)?.has(row) || this.#parent?.owns(keyId, row) === true;
  }

  paid(recipient: string, row: Row): Units {
    return this.#paid.get(recipient)?.get(row) ?? this.#parent?.paid(recipient, row) ?? 0;
  }

  sent(history: string, passage: string): SentPassage | undefined {
    return this.#sent.get(history)?.get(passage) ?? this.#parent?.sent(history, passage);
  }

  listingOf(sent: SentPassage): Listing | undefined {
    return this.#listings.get(sent) ?? this.#parent?.listingOf(sent);
  }

  /** How many passages the session had sent before this one, to whichever upstream that was. */
  firstSent(passage: string): number | undefined {
    const numbers = [...this.#sent.values()].flatMap((passages) => passages.get(passage)?.number ?? []);
    return numbers.length > 0 ? Math.min(...numbers) : undefined;
  }

  asked(call: string): Asked | undefined {
    return this.#asked.get(call) ?? this.#parent?.asked(call);
  }

  hasUsed(grantOrAttempt: string): boolean {
    return this.#parent?.hasUsed(grantOrAttempt) || this.#used.has(grantOrAttempt);
  }

  add(text: string, kind: Kind, content: Id | readonly PlacedPart[], first?: Row): Row {
    const row = this.vault.add(text, kind, content, first);
    this.#learned(row);
    return row;
  }

  /** Takes in a value that already has its placeholder. */
  addEntry({ value, placeholder, partOf, type, rule, origin, source }: Entry): Row {
    const { label, id } = parsePlaceholder(placeholder) as { label: string; id: Id };
    const kind: Kind = { role: partOf === undefined ? "value" : "part", type, rule, label, origin, source };
    const first = value === ERASED ? undefined : this.vault.canonicalRow(canonicalOf(type, value), type, true);
    return this.vault.rowWithId(id) ?? this.add(value, kind, id, first);
  }

  own(keyId: string, row: Row): void {
    if (this.owns(keyId, row)) return;
    tableIn(this.#owned, keyId, () => new RowSet()).add(row);
    this.#touched.push(row);
  }

  /** Notes that a recipient has paid at least this much for a row. */
  pay(recipient: string, row: Row, total: Units): void {
    if (total <= this.paid(recipient, row)) return;
    tableIn(this.#paid, recipient, () => new Map()).set(row, total);
    this.#touched.push(row);
  }

  apply(change: Change): void {
    switch (change[0]) {
      case "rows": {
        const first = this.vault.size;
        this.vault.load(change[1]);
        for (let row = first; row < this.vault.size; row++) this.#learned(row);
        return;
      }
      case "owned":
        for (const row of change[2]) this.own(change[1], row);
        return;
      case "charged":
        for (const [row, total] of change[2]) this.pay(change[1], row, total);
        return;
      case "value":
        this.addEntry(change[1]);
        return;
      case "owner":
        this.own(change[1], this.rowBehind(change[2]) as Row);
        return;
      case "paid":
        this.pay(change[1], this.vault.firstSpelling(this.rowBehind(change[2]) as Row), change[3]);
        return;
      case "memo": {
        const values = change[3].values.map((placeholder) => this.rowBehind(placeholder) as Row);
        this.apply(["sent", change[1], change[2], { ...change[3], values }]);
        return;
      }
      case "scope":
      case "subject":
        this[change[0]] = change[1];
        break;
      case "spent":
      case "granted":
        this[change[0]] += change[1];
        break;
      case "standIn":
        this.#addStandIn(change[1], change[2]);
        break;
      case "seen":
        this.standIns.see(change[1]);
        break;
      case "asked":
        this.#asked.set(change[1], change[2]);
        this.#otherBytes += BYTES_PER_PASSAGE + BYTES_PER_MAP_ENTRY * change[2].charges.length;
        break;
      case "used":
        this.#used.add(change[1]);
        this.#otherBytes += BYTES_PER_MAP_ENTRY + bytesOfText(change[1]);
        break;
      case "listed":
        for (const id of change[2]) this.#listings.set(this.sent(change[1], id) as SentPassage, change[3]);
        break;
      case "sent":
        this.#remember(change[1], change[2], change[3]);
    }
    if (this.#parent) this.#noted.push(change);
  }

  #remember(history: string, passage: string, sent: SentPassage): void {
    tableIn(this.#sent, history, () => new Map()).set(
      passage,
      this.#parent ? sent : { ...sent, number: this.passageCount },
    );
    this.passageCount++;
    this.#otherBytes +=
      BYTES_PER_PASSAGE +
      bytesOfText(passage) +
      bytesOfText(sent.rewrite) +
      8 * (sent.values.length + (sent.disclosed?.length ?? 0));
  }

  /** A text that later holds the stand-in by chance has it hidden in turn, so a reply never confuses the two. */
  #addStandIn(place: Row, text: string): void {
    const row = place < 0 ? ~place : place;
    this.standIns.add(place, this.vault.firstSpelling(row), text);
    this.#touched.push(row);
    const { type } = this.vault.kind(row);
    this.known.addAlias(aliasOf(text, type, STAND_IN, "letters", "word"));
  }

  #learned(row: Row): void {
    const { role, type, rule } = this.vault.kind(row);
    this.#touched.push(row);
    this.types.add(type);
    if (role === "part" || this.vault.isErased(row)) return;
    this.valueCount++;
    this.known.add(this.vault.text(row), type, rule);
  }
}
