import type { Env } from "../../platform/env.ts";

export type Binding = { [Name in keyof Env]-?: Env[Name] extends DurableObjectNamespace ? Name : never }[keyof Env];

/** The methods that only read, or that come to the same when they run twice. */
const REPEATABLE: Record<Binding, readonly string[]> = {
  FLEET: [
    "homeOf",
    "place",
    "vacate",
    "changes",
    "bases",
    "liveBase",
    "readBase",
    "baseVersions",
    "baseWithMembers",
    "joinBase",
    "leaveBases",
  ],
  INVENTORIES: ["add", "after", "close"],
  TENANTS: ["read", "isInUse", "policy", "versions", "witnessed", "witness", "searched", "tryBase", "destroy"],
  AUDIT: [
    "append",
    "hold",
    "find",
    "usage",
    "sessions",
    "ends",
    "lines",
    "verify",
    "listings",
    "sessionsOf",
    "collectorStatus",
    "addShard",
    "addedShards",
  ],
  SESSIONS: [
    "adopt",
    "copy",
    "keepOpen",
    "view",
    "status",
    "stash",
    "erase",
    "forgetForks",
    "listEvidence",
    "updateConsents",
    "noteNewEvidence",
    "evidenceAbout",
  ],
  SUBJECTS: [
    "reserve",
    "recall",
    "keep",
    "join",
    "leave",
    "view",
    "hasEvidence",
    "addEvidence",
    "noteTold",
    "listEvidence",
    "unwatch",
    "consents",
    "stash",
  ],
  LOCKERS: ["put", "read", "addLines", "findLines", "readRows", "listRows", "removeRow", "park", "erase"],
  REVIEWS: ["get", "list", "samples", "claim", "forget", "forgetExcerpts"],
};

/** What `ownedByTenant` gives a class. */
const OF_ALL = ["wipe", "holdsData"];

export const isRepeatable = (binding: Binding, method: string): boolean =>
  REPEATABLE[binding].includes(method) || OF_ALL.includes(method);
