import { isBase64 } from "../base/base64.ts";
import type { JsonNode } from "../base/json/node.ts";
import { type Around, type Picker, picked } from "../base/json/pick.ts";
import { all, data, object, opaque, structural } from "../base/json/shape.ts";
import { Refusal } from "../base/refusal.ts";
import type { Reader, RequestShape } from "../read/reader.ts";
import type { Reply } from "../reply/reply.ts";
import { mediaIn } from "./loose-media.ts";
import { MODEL } from "./model-name.ts";
import type { Operation } from "./protocol.ts";

const SIGNATURE = /^(?:thought_?signature|encrypted_content)$/i;
const THOUGHT = /^(?:thinking|thought)$/;

function pickIn(parent: JsonNode | undefined, list?: string): Picker<Reader> {
  const media = mediaIn(parent, list);
  const isThought = THOUGHT.test(parent?.get("type")?.string ?? "");
  return (node) => {
    const isSigned = node.key === "signature" ? isThought : SIGNATURE.test(node.key ?? "");
    return isSigned && node.string && isBase64(node.string) ? opaque : media(node);
  };
}

const AROUND: Around<Reader> = { key: (member, reader) => reader.named(member, opaque), value: data };

/** JSON of no known form. Its text is scanned, a signature stays as it is, and media has the call refused. */
export const anyJson: RequestShape = (node, reader) => (picked(node, pickIn, AROUND) ?? data)(node, reader);

/** The same for a member that a shape does not list. */
export const anyMember: RequestShape = (member, reader) => reader.named(member, anyJson);

export const cannotStream = (instead = "Call it without streaming."): Refusal =>
  new Refusal("invalid_request", `Weir cannot rewrite a stream on this route. ${instead}`);

export const leadsPastWeir = (instead: string): Refusal =>
  new Refusal("invalid_request", `This route would send content past Weir unread. ${instead}`);

/** A member of the body is judged with the others beside it, like `data` by its `mime_type`. */
const fields: RequestShape = (body, reader) => {
  const pick = pickIn(body);
  const member: RequestShape = (node) => reader.named(node, picked(node, pickIn, AROUND, pick) ?? data);
  (body.kind === "object" ? object(MODEL, member) : anyJson)(body, reader);
};

/** An offer for WebRTC, whose answer opens a line between the client and the provider. */
const OFFERS_CALL = /"sdp"\s*:|"v=0\\r\\no=/;

/** A form gives every value as text. */
export const asksForAnyStream = (body: JsonNode): boolean =>
  /^"?true"?$/i.test(body.get("stream")?.raw ?? "") || body.get("stream_format")?.string === "sse";

/** A cursor is a long random string under a name like a secret's. */
const CURSORS = all<Reply>(structural, "nextPageToken next_page_token nextToken next_page next_cursor");
const page = object(CURSORS);

/** Any route that Weir does not know. */
export const unknownOperation: Operation = {
  name: "other",
  request(body, reader) {
    if (asksForAnyStream(body)) throw cannotStream();
    if (OFFERS_CALL.test(body.raw)) throw leadsPastWeir("Use a route that answers over HTTP.");
    reader.passage(body, "user", fields);
  },
  reply: (node, reply) => (Object.keys(CURSORS).some((key) => node.get(key)) ? page : data)(node, reply),
};
