import type { Pages } from "../pages.ts";
import { Bases } from "./bases.tsx";
import { Changes } from "./changes.tsx";
import { Tenants } from "./tenants.tsx";
import { Usage } from "./usage.tsx";

/** The operator's pages, which belong to no tenant. */
export const FLEET_PAGES: Pages = [
  { name: "tenants", View: Tenants },
  { name: "usage", View: Usage },
  { name: "bases", View: Bases },
  { name: "changes", View: Changes },
];
