import * as z from "zod";
import { moment } from "../base/time-schema.ts";

export const pageSize = (usual: number, most: number): z.ZodDefault<z.ZodCoercedNumber> =>
  z.coerce.number().int().min(1).max(most).default(usual);

/** The cursor of a route that pages through the audit log. */
export const logCursor = z
  .string()
  .regex(/^\d{1,16}$/, "use the cursor of the page before")
  .optional();

export const period = {
  from: moment.optional().describe("Seven days before to, if left out."),
  to: moment.optional().describe("Not included. Now, if left out."),
};

export const problemSchema = z.object({ path: z.string(), message: z.string() });
export type Problem = z.infer<typeof problemSchema>;

export const errorSchema = z.object({
  error: z.object({ code: z.string(), message: z.string(), problems: z.array(problemSchema).optional() }),
});
export type AdminError = z.infer<typeof errorSchema>;
