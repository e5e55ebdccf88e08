import type { AuditObject } from "./audit/audit-object.ts";
import type { ReviewObject } from "./oversight/review-object.ts";
import type { LockerObject } from "./sessions/locker-object.ts";
import type { SessionObject } from "./sessions/session-object.ts";
import type { SubjectObject } from "./sessions/subject-object.ts";
import type { TenantObject } from "./tenants/tenant-object.ts";

export interface Env {
  POLICIES: KVNamespace;
  TENANTS: DurableObjectNamespace<TenantObject>;
  AUDIT: DurableObjectNamespace<AuditObject>;
  SESSIONS: DurableObjectNamespace<SessionObject>;
  SUBJECTS: DurableObjectNamespace<SubjectObject>;
  LOCKERS: DurableObjectNamespace<LockerObject>;
  REVIEWS: DurableObjectNamespace<ReviewObject>;
  WEIR_MASTER_SECRET: string;
  /** Set only while the master secret is being rotated. */
  WEIR_PREVIOUS_MASTER_SECRET?: string;
  WEIR_ADMIN_TOKEN: string;
}
