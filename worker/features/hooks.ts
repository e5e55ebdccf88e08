import type { Hooks } from "../pipeline/hooks.ts";
import { evidenceHooks } from "./evidence/hooks.ts";
import { oversightHooks } from "./oversight/hooks.ts";
import { telemetryHooks } from "./telemetry/exporter.ts";

/** Evidence comes first: there is no point in approving the budget of a call that its purpose forbids. */
export const HOOKS: readonly Hooks[] = [evidenceHooks, oversightHooks, telemetryHooks];
