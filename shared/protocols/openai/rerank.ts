import type { JsonNode } from "../../base/json/node.ts";
import { all, data, object, ordered, structural } from "../../base/json/shape.ts";
import type { Reader, RequestShape } from "../../read/reader.ts";
import { anyJson, unknownOperation } from "../generic.ts";
import { MODEL } from "../model-name.ts";
import type { Operation } from "../protocol.ts";
import { oneOrMany, passage, prose } from "../shapes.ts";

const MODALITY = /^(?:text|image|video|audio)(?:_url)?$/;

/** An object with one member, or like `{text, image}`, may hold something for the model to look at. */
const mayHoldMedia = ({ children }: JsonNode): boolean =>
  children.length === 1 || children.every(({ key }) => MODALITY.test(key ?? "") || key === "type");

/** Any other record is read as text, links and all. */
const textOrRecord: RequestShape = (node, reader) =>
  (node.kind === "string" ? prose : mayHoldMedia(node) ? anyJson : data)(node, reader);

const documents = oneOrMany(passage("document", textOrRecord));

/** As Cohere, Jina, Voyage, vLLM, Bedrock and Google take it. The query is read last, so it has the documents' names. */
export const rerank: Operation = {
  name: "rerank",
  request: ordered<Reader>(all(documents, "documents texts sources records query queries"), {
    ...MODEL,
    ...all(structural, "top_n top_k nextToken"),
    rerankingConfiguration: object({
      bedrockRerankingConfiguration: object({ modelConfiguration: object({ modelArn: structural }) }),
    }),
  }),
  reply: unknownOperation.reply,
};
