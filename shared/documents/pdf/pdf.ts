import type { PDFDocumentProxy } from "unpdf/pdfjs";
import { PICTURES_NOTE, unreadable } from "../causes.ts";
import { library } from "../library.ts";
import { author, type Run, Transcript } from "../transcript.ts";
import type { Content, Extraction, InputFile } from "../types.ts";
import { type Annotation, linesOfAnnotation } from "./annotations.ts";
import { CharacterMaps } from "./character-maps.ts";
import { withLabelledCells } from "./labels.ts";
import { type TextItem, textOfPage } from "./lines.ts";
import { surveyStreams } from "./streams.ts";

const EMPTY_PAGE_NOTE = "[This page has no text. If it is a scan, Weir withheld it.]";
const LOST_TEXT_NOTE = "[Some of this file's text is missing, because its fonts do not say what their characters are.]";
const PROPERTIES = ["Title", "Subject", "Keywords"];
/** What a font with no map to Unicode gives. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is looked for.
const UNMAPPED = /[\0-\x08\x0e-\x1f\ufffd]/g;

interface Attached {
  filename: string;
  content?: Uint8Array | null;
}

class PdfReader {
  readonly #pdf: PDFDocumentProxy;
  readonly #out = new Transcript();
  readonly #attached = new Map<string, Attached>();
  #hasText = false;
  #lostText = false;

  constructor(pdf: PDFDocumentProxy) {
    this.#pdf = pdf;
  }

  async read(extraction: Extraction, hasPictures: boolean, maps: CharacterMaps): Promise<Content> {
    const [pdf, out] = [this.#pdf, this.#out];
    extraction.spend("pages", pdf.numPages);
    for (let number = 1; number <= pdf.numPages; number++) await this.#page(number);
    for (const [id, file] of (await pdf.getAttachments()) ?? []) this.#attached.set(id, file);
    const lostText = this.#lostText || maps.anyMissing;
    if (!this.#hasText && this.#attached.size === 0) return unreadable(lostText ? "encoding" : "scanned");
    await this.#properties();
    out.section();
    if (lostText) out.withhold("encoding", LOST_TEXT_NOTE);
    if (hasPictures) out.withhold("media", PICTURES_NOTE);
    for (const [id, { filename, content }] of this.#attached) {
      const bytes = content ?? (await pdf.getAttachmentContent(id));
      extraction.spend("unpackedBytes", bytes?.length ?? 0);
      out.attach(filename, bytes ? await extraction.inner({ bytes, name: filename }) : unreadable("damaged"));
    }
    return out.end();
  }

  async #page(number: number): Promise<void> {
    const page = await this.#pdf.getPage(number);
    const [{ items }, annotations] = await Promise.all([page.getTextContent(), page.getAnnotations({ intent: "any" })]);
    page.cleanup();
    const drawn = textOfPage(items as TextItem[]);
    const mapped = drawn.replace(UNMAPPED, "");
    // A few are bullets and the like. With many, the rest is a cipher that no detector could read, and a model might.
    const isCipher = mapped.length < 0.9 * drawn.length;
    const text = isCipher ? "" : mapped;
    const lines = (annotations as Annotation[]).flatMap(linesOfAnnotation);
    this.#lostText ||= isCipher;
    this.#hasText ||= text !== "" || lines.length > 0;
    this.#out.section(`Page ${number}`);
    if (text === "") this.#out.withhold("scanned", EMPTY_PAGE_NOTE);
    else this.#out.lineOf(withLabelledCells(text));
    for (const line of lines) this.#out.lineOf(line);
    for (const { id, file, fileId } of annotations as Annotation[]) if (file) this.#attached.set(fileId ?? id, file);
  }

  async #properties(): Promise<void> {
    const { info } = await this.#pdf.getMetadata();
    const write = (name: string, run: (value: string) => Run): void => {
      const value = (info as Record<string, unknown>)[name];
      if (typeof value === "string" && value.trim() !== "") this.#out.line(`${name}: `, run(value));
    };
    this.#out.section("Properties");
    for (const name of PROPERTIES) write(name, String);
    write("Author", author);
  }
}

/** Each page's text, form values, notes and links, then the file's properties and attachments. */
export async function readPdf({ bytes }: InputFile, extraction: Extraction): Promise<Content> {
  const { hasPictures } = await surveyStreams(bytes, extraction.spend);
  const { getDocument } = await library(import("unpdf/pdfjs"));
  const maps = new CharacterMaps();
  const task = getDocument({
    // It takes the buffer away.
    data: new Uint8Array(bytes),
    BinaryDataFactory: maps.factory,
    useWorkerFetch: false,
    useSystemFonts: true,
    // Its warnings quote the file.
    verbosity: 0,
  });
  try {
    return await new PdfReader(await task.promise).read(extraction, hasPictures, maps);
  } catch (error) {
    if ((error as Error).name === "PasswordException") return unreadable("locked");
    throw error;
  } finally {
    await task.destroy();
  }
}
