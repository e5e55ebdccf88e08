import * as z from "zod";

/** Milliseconds since 1970. */
export const timestamp = z.int().min(0).describe("Milliseconds since 1970.");

/** A moment as a caller may write it, in a body or a query string. */
export const moment = z
  .union(
    [
      timestamp,
      z.string().regex(/^\d+$/).transform(Number),
      z.union([z.iso.datetime({ offset: true }), z.iso.date()]).transform(Date.parse),
    ],
    "use milliseconds since 1970, or a time like 2027-01-31T12:00:00Z",
  )
  .pipe(z.int().min(0).max(Date.UTC(2200, 0)));

export const pageSize = (usual: number, most: number): z.ZodDefault<z.ZodCoercedNumber> =>
  z.coerce.number().int().min(1).max(most).default(usual);

export const problemSchema = z.object({ path: z.string(), message: z.string() });
export type Problem = z.infer<typeof problemSchema>;

export const errorSchema = z.object({
  error: z.object({ code: z.string(), message: z.string(), problems: z.array(problemSchema).optional() }),
});
export type AdminError = z.infer<typeof errorSchema>;
