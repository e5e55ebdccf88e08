import { Buffer } from "node:buffer";
import { liftIntoString } from "../base/json/edit.ts";
import { applyEdits, type Edit } from "../base/text.ts";

/** Turns edits of a decoded text into edits of the `raw` form in which it was written. */
export type Codec = (edits: Edit[], decoded: string, raw: string) => Edit[];

/** For a form that has to be written again as a whole. */
export const reencoding =
  (encode: (text: string) => string): Codec =>
  (edits, decoded, raw) => [{ start: 0, end: raw.length, text: encode(applyEdits(decoded, edits)) }];

export const plain: Codec = (edits) => edits;
export const jsonString: Codec = (edits, _, raw) => liftIntoString(raw, edits);
/** A placeholder is no number, so the number becomes a string. */
export const jsonNumber: Codec = reencoding(JSON.stringify);
export const base64: Codec = reencoding((text) => Buffer.from(text).toString("base64"));
export const urlPart: Codec = reencoding((text) => encodeURIComponent(text.toWellFormed()));
/** A token that was found in an address was found with its escapes, which must not be escaped again. */
export const urlToken: Codec = reencoding((text) =>
  encodeURIComponent(text.toWellFormed()).replace(/%25(?=[\da-f]{2})/gi, "%"),
);
/** Only what a header cannot hold is escaped. */
export const headerValue: Codec = (edits) =>
  edits.map((edit) => ({ ...edit, text: edit.text.toWellFormed().replace(/[^ -~]+/g, encodeURIComponent) }));
