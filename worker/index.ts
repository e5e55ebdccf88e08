export { app as default } from "./app.ts";
export { AuditObject } from "./audit/audit-object.ts";
export { ReviewObject } from "./oversight/review-object.ts";
export { LockerObject } from "./sessions/locker-object.ts";
export { SessionObject } from "./sessions/session-object.ts";
export { SubjectObject } from "./sessions/subject-object.ts";
export { TenantObject } from "./tenants/tenant-object.ts";
