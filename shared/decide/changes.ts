import type { Units } from "../policy/price.ts";
import type { Origin, Rewrite } from "../read/types.ts";
import type { ValueKind } from "./value-list.ts";
import type { Row, StoredRows } from "./vault/vault.ts";

/** One placeholder and what it stands for, outside any session's vault. */
export interface Entry {
  value: string;
  type: string;
  rule: string;
  placeholder: string;
  /** Where it was first seen. */
  origin: Origin;
  /** The upstream whose result it came from, if the caller did not bring it. */
  source?: string;
  /** The value that it is a part of. */
  partOf?: string;
}

/** How a passage went to an upstream, so that it goes the same way again. */
export interface SentPassage<Value = Row> {
  rewrite: Rewrite;
  /** Each value in it, once for each time that it occurs. */
  values: Value[];
  /** Those of them that went out in whole or in part. Release 0.1.0 did not note it. */
  disclosed?: Row[];
  /** What sending it again costs when every occurrence is charged. */
  cost: Units;
}

/** An audit record that lists the values of some passages, so that later records can point to it. */
export interface Listing {
  requestId: string;
  at: number;
  /** A fork's records lie in another shard of the log, and make listings of their own. */
  session: string;
  passages: number;
  kinds: ValueKind[];
}

/** A call that was put before a reviewer. It is decided the same way when it comes again, whatever was spent meanwhile. */
export interface Asked {
  /** What the session had left. */
  left: Units;
  disclosure: string;
  charges: string[];
}

/** One addition to a session. A session is the sum of its changes, which is also how it is stored. */
export type Change =
  | [kind: "scope", scope: string]
  | [kind: "subject", subject: string]
  | [kind: "rows", rows: StoredRows]
  | [kind: "owned", keyId: string, rows: Row[]]
  | [kind: "charged", recipient: string, totals: [row: Row, total: Units][]]
  /** `row` is inverted, `~row`, for the stand-in that a row has in documents. */
  | [kind: "standIn", row: Row, text: string]
  /** Words that the session's texts have held, and that a stand-in could otherwise be. */
  | [kind: "seen", words: string[]]
  | [kind: "spent", units: Units]
  | [kind: "granted", units: Units]
  | [kind: "asked", call: string, asked: Asked]
  | [kind: "used", grantOrAttempt: string]
  | [kind: "sent", history: string, passage: string, sent: SentPassage]
  | [kind: "listed", history: string, passages: string[], listing: Listing]
  | FirstFormatChange;

/** What release 0.1.0 wrote. It gave a whole value one placeholder, and named values by that. */
type FirstFormatChange =
  | [kind: "value", entry: Entry]
  | [kind: "owner", keyId: string, placeholder: string]
  | [kind: "paid", recipient: string, placeholder: string, total: Units]
  | [kind: "memo", history: string, passage: string, sent: SentPassage<string>];
