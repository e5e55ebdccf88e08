import { Buffer } from "node:buffer";
import type { JsonNode } from "../../base/json/node.ts";
import { parseJson } from "../../base/json/parse.ts";
import { data } from "../../base/json/shape.ts";
import { Refusal } from "../../base/refusal.ts";
import { readPlain } from "../../documents/plain.ts";
import { unknownOperation } from "../generic.ts";
import type { Opened, Operation } from "../protocol.ts";
import { converseTokens } from "./converse.ts";
import { nativeOperation } from "./invoke.ts";

const onlyMember = (node: JsonNode | undefined, key: string): JsonNode | undefined =>
  node?.children.length === 1 ? node.get(key) : undefined;

function open(model: string, outer: JsonNode): Opened {
  const input = onlyMember(outer, "input");
  const converse = onlyMember(input, "converse");
  if (converse) {
    const close = (json: string): string => `{"input":{"converse":${json}}}`;
    return { operation: converseTokens, body: parseJson(converse.raw), close };
  }
  const encoded = onlyMember(onlyMember(input, "invokeModel"), "body")?.string;
  const native = encoded ? readPlain({ bytes: Buffer.from(encoded, "base64") }) : undefined;
  if (native?.kind !== "text") {
    throw new Refusal(
      "invalid_request",
      "The body must hold only input.converse, or input.invokeModel.body in base64.",
    );
  }
  const body = parseJson(native.text);
  const { request, history, recalls } = nativeOperation(model, body);
  return {
    operation: { name: "count_tokens", request, history, recalls, reply: data },
    body,
    close: (json) => `{"input":{"invokeModel":{"body":"${Buffer.from(json).toString("base64")}"}}}`,
  };
}

/** It holds the body of another call, which is read as that call's would be. */
export const countTokens = (model: string): Operation => ({ ...unknownOperation, open: (body) => open(model, body) });
