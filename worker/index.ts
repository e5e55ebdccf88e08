export { app as default } from "./app.ts";
export { AuditObject } from "./audit/audit-object.ts";
export { TenantObject } from "./tenants/tenant-object.ts";
