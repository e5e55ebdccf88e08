import { Buffer } from "node:buffer";
import { randomUUID } from "node:crypto";
import { Refusal } from "../base/refusal.ts";

const MAX_PARTS = 1000;
const MAX_HEAD_BYTES = 16_384;
const HEAD_END = "\r\n\r\n";
const MEDIA_TYPE = /^[\w.+-]{1,100}\/[\w.+-]{1,100}/;

/** What is kept of a part's headers. */
export interface PartHead {
  name?: string;
  filename?: string;
  /** With its charset, and no other parameter. */
  type?: string;
}

const malformed = (what: string): Refusal => new Refusal("invalid_request", `The multipart body ${what}.`);

/** A header's parameters, like `name` in `form-data; name="a"`. */
function parametersOf(header: string): Map<string, string> {
  const found = header.matchAll(/;\s*([\w*-]+)\s*=\s*(?:"((?:\\.|[^"\\])*)"|([^;\s]*))/g);
  return new Map(
    Array.from(found, ([, name, quoted, bare]) => [name.toLowerCase(), quoted?.replace(/\\(["\\])/g, "$1") ?? bare]),
  );
}

/** A media type with nothing in it that would have to be scanned. */
export function plainType(header: string): string | undefined {
  const type = MEDIA_TYPE.exec(header.trim())?.[0];
  const charset = /^[\w-]{1,20}$/.exec(parametersOf(header).get("charset") ?? "")?.[0];
  return type && charset ? `${type}; charset=${charset}` : type;
}

function headOf(text: string): PartHead {
  const header = (name: string): string => new RegExp(`^${name}:(.*)`, "im").exec(text)?.[1] ?? "";
  if (!/^\s*(?:binary|[78]bit)?\s*$/i.test(header("content-transfer-encoding"))) {
    throw new Refusal("unsupported_media", "A part has a Content-Transfer-Encoding. Send its bytes as they are.");
  }
  const parameters = parametersOf(header("content-disposition"));
  const extended = parameters.get("filename*")?.replace(/^utf-8'[^']*'/i, "");
  const filename = extended ? new URLSearchParams(`=${extended.replace(/[+&]/g, encodeURIComponent)}`).get("") : null;
  return {
    name: parameters.get("name"),
    filename: filename ?? parameters.get("filename"),
    type: plainType(header("content-type")),
  };
}

/** Splits a multipart body (RFC 2046) as it arrives, wherever it is cut: each part's head, then the pieces of its content. */
export class MultipartReader {
  readonly #delimiter: Buffer;
  /** The first delimiter needs no line break before it. */
  #held: Buffer = Buffer.from("\r\n");
  #place: "preamble" | "head" | "content" | "end" = "preamble";
  #parts = 0;

  constructor(contentType: string) {
    const boundary = parametersOf(contentType).get("boundary");
    if (!/^multipart\//i.test(contentType) || !boundary || boundary.length > 200) {
      throw new Refusal("invalid_request", "The body needs a multipart content type that names its boundary.");
    }
    this.#delimiter = Buffer.from(`\r\n--${boundary}`);
  }

  *push(chunk: Uint8Array): Generator<PartHead | Uint8Array> {
    if (this.#place === "end") return;
    let rest = Buffer.concat([this.#held, chunk]);
    for (;;) {
      if (this.#place === "head") {
        if (rest.toString("latin1", 0, 2) === "--") {
          this.#place = "end";
          return;
        }
        const end = rest.subarray(0, MAX_HEAD_BYTES).indexOf(HEAD_END);
        if (end < 0 && rest.length >= MAX_HEAD_BYTES) throw malformed("has a part whose headers are over 16 KiB");
        if (end < 0) break;
        if (++this.#parts > MAX_PARTS) throw new Refusal("too_large", `The body has over ${MAX_PARTS} parts.`);
        yield headOf(rest.toString("utf8", 0, end));
        [rest, this.#place] = [rest.subarray(end + HEAD_END.length), "content"];
      }
      const found = rest.indexOf(this.#delimiter);
      const sure = found >= 0 ? found : Math.max(0, rest.length - this.#delimiter.length + 1);
      if (this.#place === "content" && sure > 0) yield rest.subarray(0, sure);
      rest = rest.subarray(found >= 0 ? found + this.#delimiter.length : sure);
      if (found < 0) break;
      this.#place = "head";
    }
    this.#held = rest;
  }

  end(): void {
    if (this.#place !== "end") throw malformed("ends before its last boundary");
  }
}

/** As browsers write it. */
const quoted = (text: string): string => `"${text.replace(/["\r\n]/g, encodeURIComponent).replaceAll("\\", "\\\\")}"`;

/** Writes what stands between the parts' contents. Its boundary is new, so no restored value can hold it. */
export class MultipartWriter {
  readonly contentType: string;
  readonly #boundary = randomUUID();
  #before = "";

  constructor(like = "multipart/form-data") {
    const root = plainType(parametersOf(like).get("type") ?? "");
    this.contentType = `${MEDIA_TYPE.exec(like)?.[0]}; boundary=${this.#boundary}${root ? `; type="${root}"` : ""}`;
  }

  head({ name, filename, type }: PartHead): Uint8Array {
    const named = name === undefined ? "attachment" : `form-data; name=${quoted(name)}`;
    const disposition = filename === undefined ? named : `${named}; filename=${quoted(filename)}`;
    const lines = [`${this.#before}--${this.#boundary}`];
    if (name !== undefined || filename !== undefined) lines.push(`Content-Disposition: ${disposition}`);
    if (type) lines.push(`Content-Type: ${type}`);
    this.#before = "\r\n";
    return Buffer.from(lines.join("\r\n") + HEAD_END);
  }

  end(): Uint8Array {
    return Buffer.from(`${this.#before}--${this.#boundary}--\r\n`);
  }
}

/** The parts of a body that is at hand. */
export function splitParts(contentType: string, bytes: Uint8Array): [PartHead, Uint8Array][] {
  const reader = new MultipartReader(contentType);
  const parts: [PartHead, Uint8Array][] = [];
  for (const piece of reader.push(bytes)) {
    if (piece instanceof Uint8Array) parts[parts.length - 1][1] = piece;
    else parts.push([piece, new Uint8Array()]);
  }
  reader.end();
  return parts;
}
