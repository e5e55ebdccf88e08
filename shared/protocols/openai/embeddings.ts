import { all, ordered, structural } from "../../base/json/shape.ts";
import { Refusal } from "../../base/refusal.ts";
import type { Reader, RequestShape } from "../../read/reader.ts";
import type { Origin } from "../../read/types.ts";
import { USER_IDS } from "../constrained.ts";
import { anyJson } from "../generic.ts";
import { MODEL } from "../model-name.ts";
import type { Operation } from "../protocol.ts";
import { oneOrMany, prose } from "../shapes.ts";
import { VECTOR_REPLY } from "../vectors.ts";

/** One text or a list of them, each a passage. The API also takes token ids here, which cannot be read. */
export const textsOf = (origin: Origin, advice: string): RequestShape =>
  oneOrMany((node, reader) => {
    if (node.kind === "number" || node.kind === "array") {
      throw new Refusal("invalid_request", `Weir cannot read token ids. ${advice}`);
    }
    reader.passage(node, origin, node.kind === "object" ? anyJson : prose);
  });

export const embeddings: Operation = {
  name: "embeddings",
  request: ordered<Reader>(
    { input: textsOf("document", "Send text: in LangChain's OpenAIEmbeddings, set check_embedding_ctx_length=False.") },
    { ...MODEL, ...all(structural, "dimensions encoding_format"), ...USER_IDS },
  ),
  ...VECTOR_REPLY,
};
