import { all, data, ordered, structural } from "../../base/json/shape.ts";
import type { Reader, RequestShape } from "../../read/reader.ts";
import type { Operation } from "../protocol.ts";
import { oneOrMany, passage, prose } from "../shapes.ts";

const textOrRecord: RequestShape = (node, reader) => (node.kind === "string" ? prose : data)(node, reader);
const documents = oneOrMany(passage("document", textOrRecord));

/** As Cohere, Jina, Voyage and vLLM take it. The query is read last, so it has the names that the documents had. */
export const rerank: Operation = {
  name: "rerank",
  request: ordered<Reader>({ documents, texts: documents, query: documents }, all(structural, "model top_n top_k")),
  reply: data,
};
