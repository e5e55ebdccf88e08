import { reasonOf } from "../../shared/documents/causes.ts";
import { formatOf, headOf } from "../../shared/documents/format.ts";
import { readPlain } from "../../shared/documents/plain.ts";
import type { Cause, Content } from "../../shared/documents/types.ts";
import { nameOf, readBytes } from "../input.ts";

/** What a file holds. The readers of documents are loaded only for one. */
export async function contentOf(path: string): Promise<Content> {
  const file = { bytes: await readBytes(path), name: path };
  const format = formatOf(headOf(file.bytes), file);
  if (format === "pdf") await import("./pdf-polyfills.ts");
  if (format !== "plain") return (await import("../../shared/documents/extract.ts")).extract(file, "show");
  const content = readPlain(file, { allowsNul: true });
  return content.kind === "text" ? { ...content, text: content.text.replace(/^\ufeff/, "") } : content;
}

export function whyUnread(path: string, cause: Cause): string {
  if (cause === "media") return `${nameOf(path)} is neither text nor a document that Weir reads.`;
  return `${nameOf(path)} cannot be read, because ${reasonOf(cause)}.${cause === "encoding" ? " Save it as UTF-8." : ""}`;
}
