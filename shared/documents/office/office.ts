import { Buffer } from "node:buffer";
import type { Zippable } from "fflate";
import { applyEdits, type Edit } from "../../base/text.ts";
import { isMedia, PICTURES_NOTE, unreadable } from "../causes.ts";
import { bufferOf } from "../format.ts";
import { library } from "../library.ts";
import { writePlain } from "../plain.ts";
import { Transcript } from "../transcript.ts";
import type { Content, Extraction, InputFile, Rewriting } from "../types.ts";
import { Archive, kindOf } from "./archive.ts";
import { Changes } from "./changes.ts";
import { isRead, readParts, type Suite, suiteOf } from "./parts.ts";
import type { Slot } from "./xml.ts";

type Zip = Pick<typeof import("fflate"), "unzipSync" | "zipSync">;

/** A file inside the file, and where its text starts in that of the whole. */
interface Embedded {
  content: Content;
  start: number;
}

/** One transparent pixel, as a PNG. Programs tell a picture's format by its content. */
const BLANK_PICTURE =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==";
const NOTHING = new Uint8Array();
/** So that the same file is always written the same way. */
const WRITTEN_AT = "2000-01-01T12:00:00";

/** As Excel and OpenDocument write them. */
const hasFormula = (xml: Uint8Array): boolean => ["</f>", ":formula="].some((sign) => bufferOf(xml).includes(sign));

/** Word, Excel, PowerPoint and OpenDocument. Any other archive is not read. */
export async function readOffice({ bytes }: InputFile, { purpose, spend, inner }: Extraction): Promise<Content> {
  const { unzipSync, zipSync } = await library(import("fflate"));
  const archive = new Archive(bytes, unzipSync);
  const suite = suiteOf(archive.names);
  if (!suite) return unreadable("format");
  const isWanted = (name: string): boolean =>
    purpose === "rewrite" || isRead(name, purpose) || kindOf(name) === "embedded" || name === "META-INF/manifest.xml";
  archive.unpack(isWanted, spend);
  if (archive.peekXml("META-INF/manifest.xml")?.xml.includes("encryption-data")) return unreadable("locked");

  const out = new Transcript();
  readParts(archive, suite, out, purpose);
  out.section();
  if (archive.names.some((name) => kindOf(name) === "picture")) out.withhold("media", PICTURES_NOTE);
  const embedded = new Map<string, Embedded>();
  for (const name of new Set(archive.names.filter((each) => kindOf(each) === "embedded"))) {
    const content = await inner({ bytes: archive.take(name) ?? NOTHING, name });
    embedded.set(name, { content, start: out.attach(name.slice(name.lastIndexOf("/") + 1), content) });
  }
  const rewrite = rewriteOffice.bind(null, { unzipSync, zipSync }, suite, embedded);
  return purpose === "rewrite" ? { ...out.end(), rewrite } : out.end();
}

/** One that cannot be rewritten, like a PDF, is left empty. */
function rewriteEmbedded(
  { content, start }: Embedded,
  bytes: Uint8Array,
  all: readonly Edit[],
  how: Rewriting,
): Uint8Array {
  if (content.kind === "unreadable") return how.keepsMedia && isMedia(content.cause) ? bytes : NOTHING;
  const { length } = content.text;
  const edits = all
    .filter((edit) => edit.end > start && edit.start < start + length)
    .map((edit) => ({ ...edit, start: Math.max(0, edit.start - start), end: Math.min(length, edit.end - start) }));
  if (content.kind === "text") return writePlain(content, applyEdits(content.text, edits));
  return content.rewrite?.(bytes, edits, how) ?? NOTHING;
}

function rewriteOffice(
  { unzipSync, zipSync }: Zip,
  suite: Suite,
  embedded: ReadonlyMap<string, Embedded>,
  bytes: Uint8Array,
  edits: readonly Edit[],
  how: Rewriting,
): Uint8Array {
  const archive = new Archive(bytes, unzipSync);
  const changes = new Changes(edits);
  archive.unpack((name) => isRead(name, "rewrite"));
  changes.settle(
    readParts(archive, suite, new Transcript((run, at) => changes.meet(run as Slot, at)), "rewrite").cleared,
  );

  archive.unpack(() => true);
  const written = (name: string): Uint8Array => {
    const kind = kindOf(name);
    if (kind === "xml" && changes.touches(name))
      return Buffer.from(changes.apply(name, archive.takeXml(name)?.xml ?? ""));
    const own = archive.take(name) ?? NOTHING;
    if (kind === "embedded") return rewriteEmbedded(embedded.get(name) as Embedded, own, edits, how);
    if (kind === "marker") return /^application\/vnd\.[a-z.-]+$/.test(bufferOf(own).toString()) ? own : NOTHING;
    if (kind === "xml" || (how.keepsMedia && kind !== "preview")) return own;
    return kind === "support" ? NOTHING : Buffer.from(BLANK_PICTURE, "base64");
  };
  const members: Zippable = Object.create(null);
  let risksFormulas = false;
  // OpenDocument wants its `mimetype` first, and not packed.
  for (const name of new Set([...archive.names.filter((each) => each === "mimetype"), ...archive.names])) {
    const [member, isXml] = [written(name), kindOf(name) === "xml"];
    risksFormulas ||= changes.hidesNumbers && isXml && hasFormula(member);
    members[name] = [member, { level: isXml ? 6 : 0 }];
  }
  if (risksFormulas) how.onFormulasAtRisk?.();
  return zipSync(members, { mtime: WRITTEN_AT });
}
