import type { Trial } from "../../../shared/api/playground.ts";
import { openBase64, withFiles } from "../../../shared/read/files.ts";

/** A trial's file as the message that is sent, and as Weir reads it. A message may be a data URL, which a document's text replaces. */
export async function messageOf(
  tenant: string,
  file: NonNullable<Trial["file"]>,
): Promise<{ message: string; read: string }> {
  const { content } = await withFiles(tenant, () => openBase64(file.data, file, "show"));
  if (content.kind === "text") return { message: content.text, read: content.text };
  if (content.kind === "unreadable")
    return { message: `data:${file.type || "application/octet-stream"};base64,${file.data}`, read: "" };
  // Only a mail needs its type to be known.
  return { message: `data:message/rfc822;base64,${file.data}`, read: content.text };
}
