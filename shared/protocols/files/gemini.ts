import type { JsonNode } from "../../base/json/node.ts";
import { data, structural } from "../../base/json/shape.ts";
import type { Reader } from "../../read/reader.ts";
import { geminiError } from "../gemini/errors.ts";
import { field, message } from "../gemini/keys.ts";
import { type FileApi, type Inner, objectIn } from "./api.ts";

const [inputConfig, fileName] = ["inputConfig", "fileName"].map(field);

const inner = (body: JsonNode, isEmbedding: boolean): Inner => ({
  body,
  path: `/v1beta/models/batch:${isEmbedding ? "embedContent" : "generateContent"}`,
});

export const geminiFiles: FileApi = {
  routes: [
    [/^POST \/(?:files|fileSearchStores\/[^/]+:uploadToFileSearchStore)$/, "resumable"],
    [/^GET \/(files\/[^/]+):download$/, "download"],
    [/^POST \/(?:models|tunedModels)\/[^/]+:(?:batchGenerateContent|asyncBatchEmbedContent)$/, "inlineBatch"],
    [/^(?:GET|DELETE) \/(?:files|batches)(?:\/[^/]+)?$|^POST \/batches\/[^/]+:cancel$/, "object"],
  ],
  inline: {
    path: [/^batch$/, /^input(?:C|_c)onfig$/, /^requests$/, /^requests$/],
    opening: '{"batch":{"inputConfig":{"requests":{"requests":[',
  },
  request: message<Reader>({
    batch: message({
      model: structural,
      inputConfig: message({ fileName: structural, requests: message({ requests: data }) }),
    }),
  }),
  inputOf: (body) => fileName(inputConfig(body.get("batch")))?.string,
  nameOf: (described) => (described.get("file") ?? described).get("name")?.string,
  outputsOf(batch) {
    const name = batch.get("name")?.string;
    const output = (batch.get("metadata")?.get("output") ?? batch.get("response"))?.get("responsesFile")?.string;
    return name && output ? [[output, name]] : [];
  },
  idOf: (line) => line.get("key") ?? line.get("metadata")?.get("key"),
  requestIn(line) {
    const wrapped = objectIn(line.get("request"));
    if (!wrapped) return objectIn(line.get("contents")?.children[0]) && inner(line, false);
    if (wrapped.get("contents")) return inner(wrapped, false);
    return wrapped.get("content") && inner(wrapped, true);
  },
  isResult: (line) =>
    Boolean(line.get("response") ?? line.get("candidates") ?? line.get("error") ?? line.get("status")),
  replyIn(line) {
    const body = objectIn(line.get("response")) ?? (line.get("candidates") && line);
    return body && inner(body, body.get("embedding") !== undefined);
  },
  failure: (refusal, key) => ({ key, metadata: { key }, ...geminiError(refusal) }),
};
