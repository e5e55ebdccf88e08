export { AuditObject } from "./objects/audit/audit-object.ts";
export { ReviewObject } from "./objects/review/review-object.ts";
export { SessionObject } from "./objects/session/session-object.ts";
// A deployment's objects are bound to the class name that they were created under.
export { StashObject as LockerObject } from "./objects/stash/stash-object.ts";
export { SubjectObject } from "./objects/subject/subject-object.ts";
export { TenantObject } from "./objects/tenant/tenant-object.ts";
export { app as default } from "./routes/app.ts";
