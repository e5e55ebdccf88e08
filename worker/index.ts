import { scheduleExtractionsWith } from "../shared/read/files.ts";
import { AuditObject } from "./objects/audit/audit-object.ts";
import { ownedByTenant } from "./objects/fleet/owned.ts";
import { ReviewObject } from "./objects/review/review-object.ts";
import { SessionObject } from "./objects/session/session-object.ts";
import { StashObject } from "./objects/stash/stash-object.ts";
import { SubjectObject } from "./objects/subject/subject-object.ts";
import { inTurn } from "./platform/memory.ts";

for (const owned of [AuditObject, ReviewObject, SessionObject, StashObject, SubjectObject]) ownedByTenant(owned);
scheduleExtractionsWith(inTurn);

export { FleetObject } from "./objects/fleet/fleet-object.ts";
export { InventoryObject } from "./objects/fleet/inventory-object.ts";
export { TenantObject } from "./objects/tenant/tenant-object.ts";
export { app as default } from "./routes/app.ts";
// A deployment's objects are bound to the class name that they were created under.
export { AuditObject, ReviewObject, SessionObject, StashObject as LockerObject, SubjectObject };
