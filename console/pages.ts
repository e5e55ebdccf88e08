import type { ComponentType } from "preact";
import { Settings } from "./fleet/settings.tsx";
import { Approvals } from "./pages/approvals.tsx";
import { Audit } from "./pages/audit.tsx";
import { Costs } from "./pages/costs.tsx";
import { Credentials } from "./pages/credentials.tsx";
import { Keys } from "./pages/keys.tsx";
import { Overview } from "./pages/overview.tsx";
import { Policy } from "./pages/policy.tsx";
import { Sessions } from "./pages/sessions.tsx";
import { Subjects } from "./pages/subjects.tsx";
import { Playground } from "./playground/playground.tsx";
import type { IconName } from "./ui/icon.tsx";

export type Pages = { name: IconName; View: ComponentType; forAdmins?: true }[];

/** In the order of the menu. The first that a role may use is where it lands. */
export const PAGES: Pages = [
  { name: "playground", View: Playground, forAdmins: true },
  { name: "overview", View: Overview },
  { name: "costs", View: Costs },
  { name: "sessions", View: Sessions },
  { name: "subjects", View: Subjects },
  { name: "audit", View: Audit },
  { name: "approvals", View: Approvals },
  { name: "policy", View: Policy, forAdmins: true },
  { name: "keys", View: Keys, forAdmins: true },
  { name: "credentials", View: Credentials, forAdmins: true },
  { name: "settings", View: Settings, forAdmins: true },
];
