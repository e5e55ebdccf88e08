import { Refusal } from "../../shared/base/refusal.ts";

const MAX_CAUSES = 4;
/** The kinds of error that only faulty code throws. They keep their name on the way out of an object. */
const BUGS = new Set(["TypeError", "RangeError", "ReferenceError", "SyntaxError"]);
/** How the runtime words a fault of an object's own storage. */
const STORAGE_FAULT = /SQLITE_(?:FULL|IOERR|BUSY|NOMEM|CANTOPEN|READONLY)|^(?:internal error|Durable Object)/i;

const isStorageFault = (error: unknown): boolean =>
  error instanceof Error && error.name === "Error" && ("retryable" in error || STORAGE_FAULT.test(error.message));

/** A message may quote input, so an error is described only by its kind and its place. */
function describe(error: unknown, depth = 1): string {
  if (!(error instanceof Error)) return "throw";
  const frames = error.stack?.slice(`${error}`.length).match(/^ {4}at .*/gm) ?? [];
  const cause =
    error.cause !== undefined && depth < MAX_CAUSES ? [`caused by ${describe(error.cause, depth + 1)}`] : [];
  return [error instanceof Refusal ? error.code : error.name, ...frames, ...cause].join("\n");
}

export function logFailure(what: string, error: unknown): void {
  console.error(`weir: ${what}: ${describe(error)}`);
}

/** Any error as something that a caller may be told. */
export function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  if (isStorageFault(error)) return unavailable(error);
  console.error(`weir: unexpected ${describe(error)}`);
  return new Refusal("internal_error", "Weir failed unexpectedly. Its log says where.").because(error);
}

function unavailable(error: unknown): Refusal {
  logFailure("a call to storage failed", error);
  const message = "Weir's storage did not answer. Try again shortly.";
  return new Refusal("unavailable", message, { "retry-after": "1" }).because(error);
}

/** Turns a fault of KV, or of the way to an object, into a 503. A bug in an object's constructor comes this way too. */
export async function fromStorage<T>(request: () => Promise<T>): Promise<T> {
  try {
    return await request();
  } catch (error) {
    throw error instanceof Error && BUGS.has(error.name) ? asRefusal(error) : unavailable(error);
  }
}
