import { all, data, object, structural } from "../base/json/shape.ts";
import { Refusal } from "../base/refusal.ts";
import type { Reader } from "../read/reader.ts";
import type { Operation } from "./protocol.ts";

const fields = object<Reader>(all(structural, "model"));

/** Any route that Weir does not know: all of it is scanned as plain JSON. */
export const unknownOperation: Operation = {
  name: "other",
  request(body, reader) {
    if (body.get("stream")?.raw === "true") {
      throw new Refusal("invalid_request", "Weir cannot rewrite a stream on this route. Call it without stream.");
    }
    reader.passage(body, "user", fields);
  },
  reply: data,
};
