import type { PackedReplyValues } from "../../../shared/decide/reply-values.ts";
import type { Decided } from "../../objects/session/client.ts";
import type { PackedOptions } from "../models/packed-options.ts";

/** What a request leaves for its result: all that a call would keep in memory until its reply. */
export interface Row extends PackedOptions, Pick<Decided, "exposure"> {
  /** The caller's id for the line, if the provider was given another. */
  id?: string;
  /** A line that was decided in a session has its values there. */
  session?: string;
  /** Otherwise they come first here. Those of the files that it names follow. */
  values: PackedReplyValues[];
}

/** `id` is as the provider has it. */
export const rowName = (id: string | undefined, index: number): string => (id ? `id ${id}` : `line ${index}`);
