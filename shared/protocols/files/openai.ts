import type { JsonNode } from "../../base/json/node.ts";
import { all, object, structural } from "../../base/json/shape.ts";
import { openAiError } from "../openai/errors.ts";
import { type FileApi, objectIn } from "./api.ts";

/** A result does not name its endpoint, but says what it is. Only images do not. */
const ENDPOINTS: [member: string, object: string | undefined, path: string][] = [
  ["choices", "text_completion", "/v1/completions"],
  ["choices", undefined, "/v1/chat/completions"],
  ["output", undefined, "/v1/responses"],
  ["data", "list", "/v1/embeddings"],
  ["data", undefined, "/v1/images/generations"],
  ["results", undefined, "/v1/moderations"],
];

const endpointOf = (body: JsonNode): string | undefined =>
  ENDPOINTS.find(([member, kind]) => body.get(member) && (!kind || body.get("object")?.string === kind))?.[2];

function fileIn(node: JsonNode, key: string): string | undefined {
  const id = node.get(key)?.string;
  return id && `files/${id}`;
}

export const openAiFiles: FileApi = {
  routes: [
    [/^POST \/files$/, "form"],
    [/^GET \/(files\/[^/]+)\/content$/, "download"],
    [/^POST \/uploads$/, "startParts"],
    [/^POST \/(uploads\/[^/]+)\/parts$/, "addPart"],
    [/^POST \/(uploads\/[^/]+)\/complete$/, "completeParts"],
    [/^POST \/(uploads\/[^/]+)\/cancel$/, "cancelParts"],
    [/^\w+ \/(?:files|batches)(?:\/[^/]+(?:\/cancel)?)?$/, "object"],
  ],
  request: object(all(structural, "input_file_id completion_window")),
  inputOf: (body) => fileIn(body, "input_file_id"),
  nameOf: (described) => (described.get("input_file_id") ? undefined : fileIn(described, "id")),
  outputsOf(batch) {
    const input = fileIn(batch, "input_file_id");
    return ["output_file_id", "error_file_id"].flatMap((key) => {
      const output = fileIn(batch, key);
      return input && output ? [[output, input]] : [];
    });
  },
  latestBatches: "/batches?limit=100",
  idOf: (line) => line.get("custom_id"),
  requestIn(line) {
    const [body, url] = [objectIn(line.get("body")), line.get("url")?.string];
    return body && url !== undefined && line.get("custom_id") ? { body, path: url.split("?", 1)[0] } : undefined;
  },
  isResult: (line) => Boolean(line.get("custom_id") && (line.get("response") ?? line.get("error"))),
  replyIn(line) {
    const body = objectIn(line.get("response")?.get("body"));
    const path = body && endpointOf(body);
    return path === undefined ? undefined : { body: body as JsonNode, path };
  },
  failure: (refusal, custom_id) => ({ custom_id, response: null, ...openAiError(refusal) }),
};
