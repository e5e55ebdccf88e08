import { Buffer } from "node:buffer";
import type { Address, Email } from "postal-mime";
import { BEFORE_MAIL, bufferOf, headOf } from "./format.ts";
import { textOfHtml } from "./html.ts";
import { library } from "./library.ts";
import { author, type Run, Transcript, textOf } from "./transcript.ts";
import type { Content, Extraction, InputFile } from "./types.ts";

/** What the library puts where bytes do not decode. */
const REPLACEMENT = "\ufffd";

function runsOf(addresses: Address | Address[] | undefined): Run[] {
  const mailboxes = [addresses ?? []].flat().flatMap((address) => address.group ?? [address]);
  return mailboxes.flatMap(({ name, address }, index) => [
    index > 0 ? ", " : "",
    // One word is as likely to be a firm or a product, and is left to the detectors.
    name.includes(" ") ? author(name) : name,
    name ? ` <${address}>` : `${address}`,
  ]);
}

/** A mailbox has a line like this before each of its messages. */
const SEPARATOR = /(?:^|\r?\n\r?\n)From \S+ .{0,60}\d{4}\r?\n(?=[\w-]+:)/;

function messagesOf(file: Uint8Array): Uint8Array[] {
  const bytes = file.subarray(BEFORE_MAIL.exec(headOf(file))?.[0].length);
  if (!headOf(bytes).startsWith("From ")) return [bytes];
  const messages = bufferOf(bytes).toString("latin1").split(SEPARATOR).filter(Boolean);
  return messages.map((message) => Buffer.from(message, "latin1"));
}

/** The library leaves an attachment's charset out of its result, and keeps it only in its own tree of parts. */
interface MimePart {
  content: unknown;
  contentType: { parsed: { params: { charset?: string } } };
  childNodes: MimePart[];
}

function charsetsIn({ content, contentType, childNodes }: MimePart): [content: unknown, charset: string][] {
  const { charset } = contentType.parsed.params;
  if (childNodes.length > 0) return childNodes.flatMap(charsetsIn);
  // Mail programs call UTF-8 ASCII too, and a decoder would take that for Windows-1252.
  return charset && !/ascii$/i.test(charset) ? [[content, charset]] : [];
}

export async function readMail({ bytes }: InputFile, extraction: Extraction): Promise<Content> {
  const { default: PostalMime } = await library(import("postal-mime"));
  const out = new Transcript();
  for (const message of messagesOf(bytes)) {
    extraction.spend("parts", 1);
    const parser = new PostalMime({ forceRfc822Attachments: true });
    const mail = await parser.parse(message);
    writeMessage(mail, out);
    const charsets = new Map(charsetsIn((parser as unknown as { root: MimePart }).root));
    for (const { filename, mimeType, content } of mail.attachments) {
      const type = charsets.has(content) ? `${mimeType}; charset=${charsets.get(content)}` : mimeType;
      const file = { bytes: new Uint8Array(content as ArrayBuffer), name: filename ?? undefined, type };
      out.attach(filename ?? mimeType, await extraction.inner(file));
    }
  }
  return out.end();
}

/** The headers that a mail program shows, and the body. */
function writeMessage(mail: Email, out: Transcript): void {
  out.section();
  const write = (...runs: Run[]): void =>
    textOf(runs).includes(REPLACEMENT) ? out.withhold("encoding") : out.lineOf(runs);
  const headers: Record<string, Run[]> = {
    From: runsOf(mail.from),
    To: runsOf(mail.to),
    Cc: runsOf(mail.cc),
    Bcc: runsOf(mail.bcc),
    "Reply-To": runsOf(mail.replyTo),
    Date: [mail.date ?? ""],
    Subject: [mail.subject ?? ""],
  };
  for (const [name, runs] of Object.entries(headers)) if (textOf(runs) !== "") write(`${name}: `, ...runs);
  out.line();
  write(mail.text?.trim() || textOfHtml(mail.html ?? ""));
}
