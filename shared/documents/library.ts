import { Refusal } from "../base/refusal.ts";

/** A library that does not load is Weir's fault, and must not be taken for damage in the file. */
export const library = <T>(loading: Promise<T>): Promise<T> =>
  loading.catch((error: unknown) => {
    throw new Refusal("internal_error", "The reader for a document did not load.").because(error);
  });
