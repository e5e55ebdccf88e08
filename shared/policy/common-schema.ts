import * as z from "zod";
import { typeName } from "../detect/rule-schema.ts";

export const ACTIONS = [
  "allow",
  "partial",
  "generalize",
  "hash",
  "substitute",
  "pseudonymize",
  "mask",
  "drop",
  "block",
] as const;
export type Action = (typeof ACTIONS)[number];

export const action = z.enum(ACTIONS);

export const actions = z
  .record(typeName, z.union([action, z.array(action).min(1)], `use one of ${ACTIONS.join(", ")}, or a list of them`))
  .describe("What happens to each type. A list gives the forms to fall back on when the budget is short.");
export type Actions = z.infer<typeof actions>;

export const name = z
  .string()
  .regex(/^[A-Za-z0-9][\w-]*$/, "use letters, digits, hyphens and underscores, starting with a letter or digit")
  .max(64);

export const headerName = z
  .string()
  .regex(/^[\w-]+$/, "use a header name, like x-api-key")
  .toLowerCase();

/** Three decimals keep budget arithmetic in whole numbers. */
export const amount = (max: number): z.ZodNumber =>
  z.number().min(0).max(max).multipleOf(0.001, "use at most three decimals");

export const seconds = z.int().positive().max(315_360_000);

export const HOUR_SECONDS = 3600;
export const DAY_SECONDS = 24 * HOUR_SECONDS;
