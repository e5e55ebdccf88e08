/** In a call's JSON. A folder may be named before the file, so this asks for an extension. */
const PATH_FIELD = /"(?:\w*path|file\w*)"\s*:\s*"([^"]*\.\w+)"/i;
/** In a patch, or before a here-document. */
const FILE_NAMED = /(?:\*\*\* (?:Add|Update) File: |\+\+\+ |> ?(?=[^\s<]+ <<))([^\s\\]+)/g;

/** The name of the file that a call is writing at the end of `before`, or "". `opening` is the start of that call. */
export const writtenFile = (opening: string, before: string): string =>
  PATH_FIELD.exec(opening)?.[1] ?? [...before.matchAll(FILE_NAMED)].at(-1)?.[1] ?? "";
