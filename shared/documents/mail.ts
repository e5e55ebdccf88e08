import { Buffer } from "node:buffer";
import type { Address, Email } from "postal-mime";
import { bufferOf, headOf } from "./format.ts";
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

function messagesOf(bytes: Uint8Array): Uint8Array[] {
  if (!headOf(bytes).startsWith("From ")) return [bytes];
  const messages = bufferOf(bytes).toString("latin1").split(SEPARATOR).filter(Boolean);
  return messages.map((message) => Buffer.from(message, "latin1"));
}

export async function readMail({ bytes }: InputFile, extraction: Extraction): Promise<Content> {
  const { default: PostalMime } = await library(import("postal-mime"));
  const out = new Transcript();
  for (const message of messagesOf(bytes)) {
    extraction.spend("parts", 1);
    await writeMail(await PostalMime.parse(message, { forceRfc822Attachments: true }), out, extraction);
  }
  return out.end();
}

/** The headers that a mail program shows, the body, and each attachment. */
async function writeMail(mail: Email, out: Transcript, extraction: Extraction): Promise<void> {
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
  for (const { filename, mimeType, content } of mail.attachments) {
    const file = { bytes: new Uint8Array(content as ArrayBuffer), name: filename ?? undefined, type: mimeType };
    out.attach(filename ?? mimeType, await extraction.inner(file));
  }
}
