import { data, object } from "../../base/json/shape.ts";
import { anthropicError } from "../anthropic/errors.ts";
import { type FileApi, objectIn } from "./api.ts";

const path = "/v1/messages";

export const anthropicFiles: FileApi = {
  routes: [
    [/^POST \/files$/, "form"],
    [/^GET \/(files\/[^/]+)\/content$/, "download"],
    [/^\w+ \/files(?:\/[^/]+)?$/, "object"],
    [/^POST \/messages\/batches$/, "inlineBatch"],
    [/^GET \/messages\/(batches\/[^/]+)\/results$/, "download"],
    [/^\w+ \/messages\/batches(?:\/[^/]+(?:\/cancel)?)?$/, "object"],
  ],
  inline: { path: [/^requests$/], opening: '{"requests":[' },
  request: object({ requests: data }),
  inputOf: () => undefined,
  nameOf(described) {
    const id = described.get("id")?.string;
    return id && `${described.get("type")?.string === "file" || described.get("filename") ? "files" : "batches"}/${id}`;
  },
  outputsOf: () => [],
  idOf: (line) => line.get("custom_id"),
  requestIn(line) {
    const body = objectIn(line.get("params"));
    return body && line.get("custom_id") && { body, path };
  },
  isResult: (line) => Boolean(line.get("custom_id") && line.get("result")),
  replyIn(line) {
    const body = objectIn(line.get("result")?.get("message"));
    return body && { body, path };
  },
  failure: (refusal, custom_id) => ({ custom_id, result: { type: "errored", error: anthropicError(refusal) } }),
};
