import { READING } from "./seen/reading.ts";
import { RECORDS } from "./seen/records.ts";
import { WRITING } from "./seen/writing.ts";
import type { Kinds } from "./task.ts";

/** The kinds of task whose errors may be read, and on which Weir may be tuned. */
export const SEEN: Kinds = { ...READING, ...WRITING, ...RECORDS };
