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
