import { applyEdits, type Edit } from "../base/text.ts";
import { isMedia } from "../documents/causes.ts";
import type { Cause, InputFile } from "../documents/types.ts";
import { type Document, documentOf, fileDocument } from "./document.ts";
import { readFile } from "./files.ts";
import { unreadableMedia } from "./media.ts";
import { ReadPassage } from "./passage.ts";
import { rewrittenFile } from "./rewritten-file.ts";
import type { ReadingRules } from "./rules.ts";
import type { Origin } from "./types.ts";

export interface ReadUpload {
  /** The file's text, to be decided. Its name is no part of that. */
  document: Document;
  /** Takes the document's edits. It throws a refusal for a PDF or a mail that a tool cannot be sent. */
  write(edits: readonly Edit[], onFormulasAtRisk?: () => void): InputFile;
}

export interface WithheldUpload {
  withheld: Cause;
  /** The cause and what to do, for a refusal. */
  message: string;
}

/** Reads a file that has to stay a file. A provider gets the text of one that cannot be rewritten; a tool could not use that. */
export async function readUpload(
  tenant: string,
  file: InputFile,
  origin: Origin,
  rules: ReadingRules,
): Promise<ReadUpload | WithheldUpload> {
  const content = await readFile(tenant, file, "rewrite");
  const keepsMedia = rules.media === "allow";
  if (content.kind === "unreadable") {
    const { cause } = content;
    if (!keepsMedia || !isMedia(cause)) return { withheld: cause, message: unreadableMedia(cause).message };
    const document = documentOf(ReadPassage.read("", origin, rules, (reader) => reader.media.admits()));
    return { document, write: () => file };
  }
  const staysFile = content.kind === "text" || content.rewrite !== undefined || rules.payload?.of === "arguments";
  return {
    document: fileDocument(content, origin, rules, staysFile),
    write(edits, onFormulasAtRisk) {
      // Only in observe mode, since reading adds an empty edit.
      if (edits.length === 0) return file;
      if (staysFile)
        return { ...file, bytes: rewrittenFile(content, file.bytes, edits, { keepsMedia, onFormulasAtRisk }) };
      const text = new TextEncoder().encode(applyEdits(content.text, edits));
      return { bytes: text, name: file.name && `${file.name}.txt`, type: "text/plain" };
    },
  };
}
