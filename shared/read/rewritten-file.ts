import { Refusal } from "../base/refusal.ts";
import { applyEdits, type Edit } from "../base/text.ts";
import { isMedia } from "../documents/causes.ts";
import { writePlain } from "../documents/plain.ts";
import type { DocumentText, PlainText, Rewriting } from "../documents/types.ts";

const cannotRewrite = (): Refusal =>
  new Refusal(
    "unsupported_media",
    'Weir cannot rewrite a PDF or a mail, so it passes one to a tool only if it has nothing to hide and the upstream has "media": "allow". Send its text, or an Office file.',
  );

/**
 * A file with the edits of its text, in its own format. A PDF or a mail is refused, unless it needs no change and media
 * may pass: it may hold more than was read, such as pictures and earlier versions.
 */
export function rewrittenFile(
  content: PlainText | DocumentText,
  bytes: Uint8Array,
  edits: readonly Edit[],
  how: Rewriting,
): Uint8Array {
  const changes = edits.filter(({ start, end, text }) => text !== content.text.slice(start, end));
  if (content.kind === "text")
    return changes.length > 0 ? writePlain(content, applyEdits(content.text, changes)) : bytes;
  const mayPass = how.keepsMedia && changes.length === 0 && content.withheld.every(isMedia);
  if (mayPass) return bytes;
  if (!content.rewrite) throw cannotRewrite();
  return content.rewrite(bytes, changes, how);
}
