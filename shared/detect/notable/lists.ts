import { readModel } from "../tagger/model-file.ts";

/**
 * - `famous`: a full name that hardly anyone else has.
 * - `notable`: a full name that others have too, or a rare word such as Kahneman.
 * - `namesake`: a common name that is also a character's or a scholar's, such as Ophelia.
 * - `character`: a character's name, common or not.
 * - `cast`: two characters of one work, such as Romeo and Juliet, by the letters of both.
 * - `thing`: a drug, a product, or a phrase such as "Fourier series".
 * - `named-thing`: one whose name people have too, such as Cassandra.
 */
export type Notability = "famous" | "notable" | "namesake" | "character" | "cast" | "thing" | "named-thing";

/** Sorted hashes, read at the first name so that starting costs nothing. */
let lists: Record<Notability, Int32Array> | undefined;

/** Whether the name with this hash of its letters is on a list. */
export function isListed(kind: Notability, hash: number): boolean {
  lists ??= readModel<Record<Notability, Int32Array>>("notable");
  const list = lists[kind];
  let low = 0;
  for (let count = list.length; count > 1; count -= count >> 1) {
    // Arithmetic in the place of a branch, which would be mispredicted half of the time.
    low += (count >> 1) & -Number(list[low + (count >> 1)] <= hash);
  }
  return list[low] === hash;
}
