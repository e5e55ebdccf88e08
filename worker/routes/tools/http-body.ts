import { Buffer } from "node:buffer";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { Edit } from "../../../shared/base/text.ts";
import { formatOf, headOf } from "../../../shared/documents/format.ts";
import type { InputFile } from "../../../shared/documents/types.ts";
import { bodyDocument, claimsText, formOf } from "../../../shared/protocols/http/body.ts";
import { fieldDocument, fieldOf, rulesInside } from "../../../shared/protocols/http/field.ts";
import { Links } from "../../../shared/protocols/http/links.ts";
import type { Document } from "../../../shared/read/document.ts";
import { MultipartWriter, type PartHead, splitParts } from "../../../shared/read/multipart.ts";
import type { ReadingRules } from "../../../shared/read/rules.ts";
import { readUpload } from "../../../shared/read/upload.ts";
import { gatewayBase } from "../../pipeline/addresses.ts";
import type { CallContext } from "../../pipeline/context.ts";
import type { Route } from "../../pipeline/route.ts";
import { free, requireText, textOf } from "../../platform/body.ts";

/** What an HTTP tool is sent as its body, or a part of that. */
export interface Content<Written = Uint8Array> {
  /** If it is text, and so has no more need of its bytes. */
  text?: string;
  read(rules: ReadingRules): Document[];
  /** Takes what became of its documents off the front of these. */
  write(texts: string[], edits: Edit[][]): Written;
}

export interface Body extends Content {
  /** In the place of the caller's content type. */
  type?: string;
  /** The names of its fields, as far as a server could take its method from one. */
  fields?: string;
}

interface Sending {
  call: CallContext;
  route: Route;
  rules: ReadingRules;
}

/** Decoding takes it off, and Excel needs it to read a CSV as UTF-8. */
const BOM = Buffer.from("\ufeff");

function textContent({ call, route }: Sending, text: string, { bytes, type = "" }: InputFile, field?: string): Content {
  const mark = BOM.equals(bytes.subarray(0, BOM.length)) ? BOM.toString() : "";
  const form = formOf(type);
  // An address that Weir gave out means nothing to the tool.
  const links = new Links(gatewayBase(call.request, route), route.upstream.url);
  const source = form === "json" ? links.mark(text) : text;
  return {
    text,
    read: (rules) => [bodyDocument(form, source, "assistant", rulesInside(rules, field))],
    write(texts, edits) {
      edits.shift();
      return new TextEncoder().encode(mark + links.finish(texts.shift() as string));
    },
  };
}

/** Text is read by its type. Anything else is a file: a document is rewritten in place, and media passes where it may. */
async function contentOf(sending: Sending, file: InputFile, field?: string): Promise<Content> {
  const { bytes, type = "" } = file;
  const isPlain = bytes.length === 0 || (formatOf(headOf(bytes), file) === "plain" && formOf(type) !== "binary");
  const text = isPlain ? (claimsText(type) ? requireText(bytes) : textOf(bytes)) : undefined;
  if (text !== undefined) return textContent(sending, text, file, field);
  const upload = await readUpload(sending.call.tenant.id, file, "assistant", rulesInside(sending.rules, field));
  if ("withheld" in upload) throw new Refusal("unsupported_media", upload.message);
  return {
    read: () => [upload.document],
    write(texts, edits) {
      texts.shift();
      return upload.write(edits.shift() as Edit[], () => sending.call.recorder.withheld("formulas")).bytes;
    },
  };
}

/** As in Google's and OData's batches. The rules for each tool would not apply inside. */
const HOLDS_REQUESTS = /^(?:multipart\/|application\/http\b)/i;

type Part = Content<[PartHead, Uint8Array] | undefined>;

async function partOf(sending: Sending, { name, filename, type }: PartHead, bytes: Uint8Array): Promise<Part> {
  if (HOLDS_REQUESTS.test(type ?? "")) {
    const remedy = "Send each request by itself.";
    throw new Refusal(
      "unsupported_media",
      `A part holds a request or further parts, which Weir cannot check. ${remedy}`,
    );
  }
  const isField = filename === undefined && /^(?:text\/plain|$)/i.test(type ?? "");
  const content = isField ? undefined : await contentOf(sending, { bytes, name: filename, type }, name);
  const value = isField ? requireText(bytes) : (filename ?? "");
  return {
    read: (rules) => [...(content?.read(rules) ?? []), fieldDocument(name ?? "", value, rules, !isField)],
    write(texts, edits) {
      const written = content?.write(texts, edits);
      edits.shift();
      const field = fieldOf(texts.shift() as string);
      if (!field) return undefined;
      const head = {
        name: name && field[0],
        filename: filename && field[1],
        type: isField ? type && "text/plain; charset=utf-8" : type,
      };
      return [head, written ?? Buffer.from(field[1])];
    },
  };
}

async function multipartOf(sending: Sending, type: string, bytes: Uint8Array): Promise<Body> {
  const sent = splitParts(type, bytes);
  const parts: Part[] = [];
  for (const [head, content] of sent) parts.push(await partOf(sending, head, content));
  const writer = new MultipartWriter(type);
  return {
    type: writer.contentType,
    fields: sent.map(([{ name }]) => `${name}=`).join("&"),
    read: (rules) => parts.flatMap((part) => part.read(rules)),
    write(texts, edits) {
      const written = parts.map((part) => part.write(texts, edits)).filter((part) => part !== undefined);
      return Buffer.concat([...written.flatMap(([head, content]) => [writer.head(head), content]), writer.end()]);
    },
  };
}

export async function bodyOf(sending: Sending, bytes: Uint8Array): Promise<Body> {
  const { method, headers } = sending.call.request;
  const type = headers.get("content-type") ?? "";
  if (bytes.length > 0 && (method === "GET" || method === "HEAD")) {
    throw new Refusal("invalid_request", "Weir cannot send a body with GET or HEAD. Use the query, or POST.");
  }
  if (bytes.length > 0 && formOf(type) === "multipart") return multipartOf(sending, type, bytes);
  const content = await contentOf(sending, { bytes, type });
  if (content.text !== undefined) free(bytes);
  return { ...content, fields: formOf(type) === "form" ? (content.text ?? textOf(bytes)) : undefined };
}
