import { author, type Run } from "../transcript.ts";

/** What is read of the objects that PDF.js gives. */
export interface Annotation {
  id: string;
  subtype: string;
  fieldName?: string;
  /** A field's tooltip, which is often its only wording. */
  alternativeText?: string;
  fieldValue?: string | string[] | null;
  unsafeUrl?: string;
  titleObj?: { str: string };
  contentsObj?: { str: string };
  fileId?: string;
  file?: { filename: string; content?: Uint8Array | null };
}

function formValue({ fieldName = "", alternativeText, fieldValue }: Annotation): Run[][] {
  const value = [fieldValue ?? []].flat().join(", ");
  if (value.trim() === "" || value === "Off") return [];
  // `form1[0].page1[0].Surname[0]` is `Surname`.
  const name = fieldName.slice(fieldName.lastIndexOf(".") + 1).replace(/\[\d+\]$/, "");
  const label = alternativeText?.trim().replace(/:$/, "") || name;
  return [[`${label}: `, { field: label.length > 40 ? name : label, runs: [value] }]];
}

/** A form's value, a link or a note, none of which is in its page's text. */
export function linesOfAnnotation(annotation: Annotation): Run[][] {
  const { subtype, unsafeUrl, titleObj, contentsObj } = annotation;
  if (subtype === "Widget") return formValue(annotation);
  if (unsafeUrl) return [[`Link: ${unsafeUrl}`]];
  // A popup repeats the note that it belongs to.
  if (subtype === "Popup" || !contentsObj?.str) return [];
  return [
    titleObj?.str ? ["Comment by ", author(titleObj.str), `: ${contentsObj.str}`] : [`Comment: ${contentsObj.str}`],
  ];
}
