import { Refusal, type RefusalData } from "../../shared/base/refusal.ts";

/** An error loses its class on the way through RPC, so a refusal travels as data. */
export type Answer<T> = { value: T } | { refusal: RefusalData };

export async function answer<T>(work: () => T | Promise<T>): Promise<Answer<T>> {
  try {
    return { value: await work() };
  } catch (error) {
    if (error instanceof Refusal)
      return { refusal: { code: error.code, message: error.message, headers: error.headers } };
    throw error;
  }
}
