import { Refusal } from "../shared/base/refusal.ts";

/** Any error as something that a caller may be told. */
export function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  // A message may quote input, so only the kind of error and its place are logged.
  const { name, stack } = error instanceof Error ? error : { name: "throw", stack: "" };
  const frames = stack?.slice(`${error}`.length).match(/^ {4}at .*/gm) ?? [];
  console.error([`weir: unexpected ${name}`, ...frames].join("\n"));
  return new Refusal("internal_error", "Weir failed unexpectedly. Its log says where.");
}
