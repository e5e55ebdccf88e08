import type { Cause, Unreadable } from "./types.ts";

const REASONS: Readonly<Record<Cause, string>> = {
  media: "it cannot be checked for personal data",
  scanned: "its pages are pictures, with no text to check for personal data",
  locked: "it is locked with a password",
  format: "it is an archive, an old Office file or another kind of file whose text Weir does not read",
  encoding: "it is not text in UTF-8, nor in an encoding that it declares",
  damaged: "it is damaged, or is not the kind of file that it seems to be",
  unopened: "documents are not read in this place",
};

export const reasonOf = (cause: Cause): string => REASONS[cause];

/** What a model reads in a file's place. Sessions replay these, so a change of wording would change their history. */
export const noteOf = (cause: Cause): string =>
  `[Weir withheld ${cause === "media" ? "an image, audio or document" : "a file"} here, because ${REASONS[cause]}.]`;

export const PICTURES_NOTE = "[Weir withheld this file's pictures, because they cannot be checked for personal data.]";

/** Whether `"media": "allow"` lets it pass. With any other cause, its recipient might read what Weir could not. */
export const isMedia = (cause: Cause): boolean => cause === "media" || cause === "scanned" || cause === "locked";

export const unreadable = (cause: Cause): Unreadable => ({ kind: "unreadable", cause });
