import { Buffer } from "node:buffer";
import { parseJson } from "../../../shared/base/json/parse.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { isMedia } from "../../../shared/documents/causes.ts";
import type { InputFile } from "../../../shared/documents/types.ts";
import { allowsMedia } from "../../../shared/policy/media.ts";
import type { Opened, Operation } from "../../../shared/protocols/protocol.ts";
import { readFile } from "../../../shared/read/files.ts";
import { unreadableMedia } from "../../../shared/read/media.ts";
import { MultipartWriter, splitParts } from "../../../shared/read/multipart.ts";
import type { CallContext } from "../../pipeline/context.ts";
import type { Route } from "../../pipeline/route.ts";
import { requireText } from "../../platform/body.ts";

async function admitMedia({ tenant, recorder }: CallContext, route: Route, file: InputFile): Promise<void> {
  if (!allowsMedia(tenant.policy.settings, route.name)) throw unreadableMedia();
  const content = await readFile(tenant.id, file, "show");
  if (content.kind !== "unreadable") {
    throw new Refusal(
      "unsupported_media",
      "This route takes images and sound, and would pass a text or a document unread.",
    );
  }
  if (!isMedia(content.cause)) throw unreadableMedia(content.cause);
  recorder.count("unscanned");
}

/** A multipart form is read as JSON, with a member for each part: a field's value, or a file's name. */
export async function openForm(
  call: CallContext,
  route: Route,
  operation: Operation,
  bytes: Uint8Array,
): Promise<Opened> {
  const sentType = call.request.headers.get("content-type") ?? "";
  const parts = splitParts(sentType, bytes);
  const members: string[] = [];
  for (const [{ name = "", filename, type }, content] of parts) {
    if (filename !== undefined) await admitMedia(call, route, { bytes: content, name: filename, type });
    members.push(`${JSON.stringify(name)}:${JSON.stringify(filename ?? requireText(content))}`);
  }
  const writer = new MultipartWriter(sentType);
  const close = (json: string): Uint8Array => {
    const written = parseJson(json).children.flatMap(({ key: name, string: text = "" }, index) => {
      const [{ filename, type }, content] = parts[index];
      return filename === undefined
        ? [writer.head({ name }), Buffer.from(text)]
        : [writer.head({ name, filename: text, type }), content];
    });
    return Buffer.concat([...written, writer.end()]);
  };
  return { operation, body: parseJson(`{${members}}`), close, mediaType: writer.contentType };
}
