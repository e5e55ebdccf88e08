import type { JsonNode } from "../../base/json/node.ts";
import { embeddedJson } from "../../base/json/parse.ts";
import { all, data, list, object, opaque, ordered, structural } from "../../base/json/shape.ts";
import type { Reader, RequestShape } from "../../read/reader.ts";
import type { Origin } from "../../read/types.ts";
import type { Asked } from "../../reply/context.ts";
import { labels } from "../constrained.ts";
import { schemasOf } from "../schemas/declared.ts";
import { schemaOf } from "../schemas/request.ts";
import { schemaBeside, toolsBeside } from "../schemas/unions.ts";
import type { UnionAllowance } from "../schemas/widen.ts";
import { definition, eachPart, itemsOf, partsOf, passage } from "../shapes.ts";
import { REASONING_LEFT_OUT, removing } from "../signed.ts";
import { signaturesToRecall, swapsOf } from "../signed-run.ts";
import { saidIn, signatureOf } from "./blocks.ts";
import { block, cachePoint, TOOL_NAMES } from "./content.ts";

const signedBlock = object<Reader>({
  reasoningContent: object({ reasoningText: object(all(structural, "text signature")), redactedContent: structural }),
});

/** All of a block but what was said in it. */
function around(said: JsonNode): RequestShape {
  const skipped: RequestShape = (node, reader) => (node.start === said.start ? opaque : data)(node, reader);
  return object({ text: skipped, toolUse: object({ ...TOOL_NAMES, input: skipped }) });
}

const isReasoning = (node: JsonNode): boolean => node.get("reasoningContent") !== undefined;

function readBlocks(content: JsonNode, origin: Origin, reader: Reader, tools: Map<unknown, string>): void {
  const blocks = content.kind === "array" ? content.children : [content];
  const omission = removing(content, isReasoning, { text: REASONING_LEFT_OUT });
  const swaps = origin === "assistant" ? swapsOf(blocks, signatureOf, reader) : [];
  eachPart(blocks, reader, (node, index) => {
    const [call, result, said] = [node.get("toolUse"), node.get("toolResult"), saidIn(node)];
    if (call) tools.set(call.get("toolUseId")?.string, call.get("name")?.string ?? "");
    const swapped = said && swaps[index]?.([said]);
    const isSigned = origin === "assistant" && signatureOf(node) !== undefined;
    if (isSigned || swapped) reader.signed({ nodes: said ? [said] : [], originals: swapped, omission });
    if (isSigned) signedBlock(node, reader);
    else if (swapped) around(said)(node, reader);
    else if (result) reader.passage(node, "tool", block, tools.get(result.get("toolUseId")?.string));
    else reader.passage(node, origin, block);
  });
}

const aroundContent = object<Reader>({ role: structural, content: opaque });

/** A passage for each block, since clients add blocks to a message. */
const messages: RequestShape = (node, reader) => {
  if (node.kind !== "array") return reader.data(node);
  const tools = new Map<unknown, string>();
  for (const message of node.children) {
    const role = message.get("role")?.string;
    const origin = role === "assistant" || role === "system" ? role : "user";
    for (const content of message.children) {
      if (content.key === "content") readBlocks(content, origin, reader, tools);
    }
    aroundContent(message, reader);
  }
};

export const blocksToRecall = (body: JsonNode): string[] =>
  itemsOf(body.get("messages")).flatMap((message) => signaturesToRecall(itemsOf(message.get("content")), signatureOf));

const specsOf = (tools: JsonNode | undefined): JsonNode[] =>
  itemsOf(tools).flatMap((tool) => tool.get("toolSpec") ?? []);
const schemaIn = (spec: JsonNode): JsonNode | undefined => spec.get("inputSchema")?.get("json");
const isStrict = (spec: JsonNode): boolean => spec.get("strict")?.raw === "true";
const strictSchemasOf = (tools: JsonNode | undefined): JsonNode[] =>
  specsOf(tools).flatMap((spec) => (isStrict(spec) && schemaIn(spec)) || []);
const toolsOf = (body: JsonNode): JsonNode | undefined => body.get("toolConfig")?.get("tools");

const named = object<Reader>({ name: structural });

function toolsWith(allowance: UnionAllowance): RequestShape {
  const toolSpec: RequestShape = (spec, reader) => {
    const inputSchema = object<Reader>({ json: schemaOf(isStrict(spec), allowance) });
    object<Reader>({ name: structural, description: definition, inputSchema })(spec, reader);
  };
  return list(object<Reader>({ toolSpec, systemTool: named, cachePoint }));
}

const answerSchemaOf = (body: JsonNode): JsonNode | undefined =>
  body.get("outputConfig")?.get("textFormat")?.get("structure")?.get("jsonSchema")?.get("schema");

export function converseSchemas(body: JsonNode): Asked {
  return schemasOf(
    specsOf(toolsOf(body)).map((spec) => [spec.get("name")?.string, schemaIn(spec)]),
    embeddedJson(answerSchemaOf(body)?.string ?? ""),
  );
}

function outputConfigBeside(toolSchemas: JsonNode[]): RequestShape {
  const jsonSchema = object<Reader>({ name: structural, description: definition, schema: schemaBeside(toolSchemas) });
  return object({ effort: structural, textFormat: object({ type: structural, structure: object({ jsonSchema }) }) });
}

const requestWith = (outputConfig: RequestShape, answer?: JsonNode): RequestShape =>
  ordered<Reader>(
    {
      toolConfig: object({
        tools: toolsBeside(answer, strictSchemasOf, toolsWith),
        toolChoice: object({ tool: named }),
      }),
      system: partsOf(passage("system", block), data),
      promptVariables: passage("user", data),
      messages,
    },
    {
      ...all(structural, "schemaVersion projectIdentifier"),
      inferenceConfig: object(all(structural, "maxTokens max_new_tokens temperature topP topK")),
      guardrailConfig: object(all(structural, "guardrailIdentifier guardrailVersion trace streamProcessingMode")),
      additionalModelRequestFields: object({
        anthropic_beta: list(structural),
        ...all(object<Reader>(all(structural, "type budget_tokens display")), "thinking reasoning_config"),
      }),
      requestMetadata: labels,
      outputConfig,
    },
  );

const plainRequest = requestWith(data);

export const converseRequest: RequestShape = (body, reader) => {
  const shape = body.get("outputConfig")
    ? requestWith(outputConfigBeside(strictSchemasOf(toolsOf(body))), answerSchemaOf(body))
    : plainRequest;
  shape(body, reader);
};
