import { setMember } from "../../base/json/edit.ts";
import type { JsonNode } from "../../base/json/node.ts";
import { parseJson } from "../../base/json/parse.ts";
import { all, list, object, structural } from "../../base/json/shape.ts";
import type { Reply, ReplyShape } from "../../reply/reply.ts";
import { jsonArguments, SEALED, SIGNED_REASONING, TEXT, type Use } from "../../reply/use.ts";
import { generatedMedia, sealed, sealedObject, tallies, textFor } from "../reply-shapes.ts";
import type { Handed } from "../signed.ts";
import { signedBlocks } from "../signed-run.ts";
import { isClientCall, saidIn, signatureOf } from "./blocks.ts";
import { citation } from "./citations.ts";

export const FILTERED = "content_filtered";

export const TOOL_NAMES = all<Reply>(structural, "toolUseId name type status");

export const inputUse = (toolUse: JsonNode | undefined): Use =>
  isClientCall(toolUse) ? jsonArguments(toolUse?.get("name")?.string) : { ...SEALED, json: true };

export const generatedFile = sealedObject({ source: sealedObject({ bytes: generatedMedia }) });

const text = textFor(TEXT);

export const block = sealedObject({
  text,
  toolUse: (node, reply) =>
    object<Reply>({ ...TOOL_NAMES, input: (input) => reply.value(input, inputUse(node)) })(node, reply),
  toolResult: sealedObject(TOOL_NAMES),
  reasoningContent: sealedObject({
    reasoningText: sealedObject({ text: textFor(SIGNED_REASONING), signature: structural }),
    redactedContent: structural,
  }),
  citationsContent: object({ content: list(object({ text })), citations: list(citation) }),
  ...all(generatedFile, "image audio video"),
});

function handed(original: JsonNode, given: string): Handed[] {
  const said = saidIn(original);
  return said ? [[said.raw, (saidIn(parseJson(given)) ?? said).raw]] : [];
}

const content = signedBlocks(block, signatureOf, handed, (item) => isClientCall(item.get("toolUse")));

/** What a whole reply says beside its message, and a stream in its last events. A guardrail's trace quotes the prompt. */
export const ENDING = { stopReason: structural, ...all(tallies, "usage metrics"), trace: sealed };

const response = object<Reply>({ ...ENDING, output: object({ message: object({ role: structural, content }) }) });

export const converseReply: ReplyShape = (node, reply) => {
  response(node, reply);
  if (reply.context.stopped) reply.edit(setMember(node, "stopReason", `"${FILTERED}"`));
};
