import type { Decision } from "../../../shared/decide/call.ts";
import type { CallRecord } from "../../../shared/features/audit/record.ts";
import type { EvidenceCall } from "../../../shared/features/evidence/check-request.ts";
import type { EvidenceFindings } from "../../../shared/features/evidence/screen.ts";
import type { TenantSettings } from "../tenant/settings.ts";
import type { PackedPassages } from "./packing.ts";

/** A value as JSON. Thousands of small objects cross RPC faster as one string than as a structure. */
export type Json<Value> = string & { readonly holds: Value };

export const toJson = <Value>(value: Value): Json<Value> => JSON.stringify(value) as Json<Value>;
export const fromJson = <Value>(json: Json<Value>): Value => JSON.parse(json);

/** A place in a session's life. `epoch` is new whenever its object wakes, or it or some of its values are erased. */
export interface Bookmark {
  epoch: string;
  touches: number;
}

export interface DecideMessage {
  settings: TenantSettings;
  ref: string;
  call: Omit<EvidenceCall, "policy" | "passages"> & { passages: PackedPassages };
  /** How far the sender has followed the session's values. */
  bookmark?: Bookmark;
  /** Kept with the charge, in case the Worker does not live to write its own. A dry run has none, and changes nothing. */
  record?: CallRecord;
}

export interface DecideAnswer {
  decision: Decision & EvidenceFindings;
  /** If its epoch is that of the message's bookmark, the decision has only the reply values that came after that. */
  bookmark: Bookmark;
  /** Whose session it is, which a call need not repeat. */
  subject?: string;
  /** The session had expired, and this call began it anew. */
  restarted?: true;
}
