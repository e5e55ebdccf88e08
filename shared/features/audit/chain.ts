import { createHash } from "node:crypto";
import { keyedHash, type TenantKeys } from "../../base/crypto.ts";

export const CHAIN_FORMAT = 1;

/** A place in a chain: a record's number, and the hash of everything up to it. */
export interface Link {
  seq: number;
  hash: string;
}

export const ORIGIN: Link = { seq: 0, hash: "" };

/**
 * Where a shard's chain starts and stops. Links are plain hashes, so anyone can follow them; the ends are signed with
 * the tenant's key, so nobody without it can rewrite the links between them, or move an end.
 */
export interface ChainEnds {
  format: typeof CHAIN_FORMAT;
  tenant: string;
  shard: number;
  /** The last record that retention removed. */
  start: Link;
  head: Link;
  /** The shard once found its ends forged, or damage in what retention removed. It cannot be cleared. */
  forged: boolean;
  signature: string;
}

export interface ChainProblem {
  shard: number;
  seq: number;
  kind: "edited" | "gap" | "cut" | "forged";
  message: string;
}

export function nextLink(previous: Link, recordJson: string): Link {
  const seq = previous.seq + 1;
  return { seq, hash: createHash("sha256").update(`${previous.hash}\n${seq}\n${recordJson}`).digest("base64url") };
}

export function signEnds(keys: TenantKeys, ends: Omit<ChainEnds, "signature">): ChainEnds {
  const { format, tenant, shard, start, head, forged } = ends;
  const signed = JSON.stringify([format, tenant, shard, start.seq, start.hash, head.seq, head.hash, forged]);
  return { ...ends, signature: keyedHash(keys, "audit-ends", signed).toString("base64url") };
}

export const isSigned = (keys: TenantKeys, ends: ChainEnds): boolean =>
  signEnds(keys, ends).signature === ends.signature;

const MAX_PROBLEMS = 100;

/** Follows one chain record by record. After a problem it goes on from there, so each is reported once. */
export class ChainWalk {
  readonly problems: ChainProblem[] = [];
  readonly #shard: number;
  last: Link;
  records = 0;

  constructor(shard: number, from: Link) {
    this.#shard = shard;
    this.last = from;
  }

  step({ seq, hash }: Link, recordJson: string): void {
    const expected = nextLink(this.last, recordJson);
    if (seq > expected.seq) this.report("gap", expected.seq, missing(expected.seq, seq - 1));
    else if (seq < expected.seq) this.report("edited", seq, `Record ${seq} is repeated or out of order.`);
    else if (hash !== expected.hash) this.report("edited", seq, `Record ${seq} is not as it was written.`);
    this.last = { seq, hash };
    this.records++;
  }

  finish({ head, forged }: ChainEnds): void {
    const { seq, hash } = this.last;
    if (forged) this.report("forged", head.seq, "The chain's signed ends, or records now expired, were changed.");
    if (seq < head.seq) this.report("cut", seq + 1, missing(seq + 1, head.seq));
    else if (seq > head.seq) this.report("edited", head.seq + 1, `Records were added after record ${head.seq}.`);
    else if (hash !== head.hash) this.report("edited", seq, `The chain up to record ${seq} was rewritten.`);
  }

  report(kind: ChainProblem["kind"], seq: number, message: string): void {
    if (this.problems.length < MAX_PROBLEMS) this.problems.push({ shard: this.#shard, seq, kind, message });
  }
}

const missing = (first: number, last: number): string =>
  first === last ? `Record ${first} is missing.` : `Records ${first} to ${last} are missing.`;
