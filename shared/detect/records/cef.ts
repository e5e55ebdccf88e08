import type { Layout } from "./field.ts";

/** A value runs to the next key, so it may hold spaces. */
const CUSTOM_FIELD = /Label=([^=\n]{1,80}) (?:c[sn]\d|(?:flex|deviceCustom)[A-Za-z]{4,6}\d)=(.{1,240}?)(?= \w+=|$)/gm;

/** The Common Event Format names a custom field in another: `cs2Label=Forename cs2=Odile`. */
export const readCustomFields: Layout = (text, report) => {
  for (const match of text.matchAll(CUSTOM_FIELD)) {
    const end = match.index + match[0].length;
    report({ start: end - match[2].length, end }, { field: match[1] });
  }
};
