import { auditRoutes } from "./audit.ts";
import { baseRoutes } from "./bases.ts";
import { credentialRoutes } from "./credentials.ts";
import { evidenceRoutes } from "./evidence.ts";
import { exportRoutes } from "./export.ts";
import { fleetRoutes } from "./fleet.ts";
import { keyRoutes } from "./keys.ts";
import { playgroundRoutes } from "./playground.ts";
import { policyRoutes } from "./policies.ts";
import { reviewRoutes } from "./reviews.ts";
import type { AdminRoute } from "./route.ts";
import { sessionRoutes } from "./sessions.ts";
import { tenantRoutes } from "./tenants.ts";
import { usageRoutes } from "./usage.ts";

export const ROUTES: readonly AdminRoute[] = [
  // The router, the OpenAPI document and the test of tenant isolation all come from this list.
  ...tenantRoutes,
  ...credentialRoutes,
  ...keyRoutes,
  ...policyRoutes,
  ...baseRoutes,
  ...fleetRoutes,
  ...exportRoutes,
  ...auditRoutes,
  ...usageRoutes,
  ...sessionRoutes,
  ...evidenceRoutes,
  ...reviewRoutes,
  ...playgroundRoutes,
];
