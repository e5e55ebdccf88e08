import { setMember } from "../../base/json/edit.ts";
import type { JsonNode } from "../../base/json/node.ts";
import { all, list, object, structural, variants } from "../../base/json/shape.ts";
import type { Reply, ReplyShape } from "../../reply/reply.ts";
import { jsonArguments, SEALED, SIGNED_REASONING, TEXT, type Use } from "../../reply/use.ts";
import { generatedMedia, sealed, sealedObject, storedId, textFor } from "../reply-shapes.ts";
import { oneOrMany } from "../shapes.ts";
import { handedMembers } from "../signed.ts";
import { signedBlocks } from "../signed-run.ts";
import { CONTENT_KEYS, IDS, signatureOf } from "./blocks.ts";
import { citation } from "./citations.ts";

export const NAMES = all<Reply>(structural, `type signature encrypted_content ${IDS}`);

const isCall = (block: JsonNode): boolean => block.get("type")?.string === "tool_use";

/** Only the client's own tools get values back. The provider's have already run on the placeholders. */
export const inputUse = (block: JsonNode): Use =>
  isCall(block) ? jsonArguments(block.get("name")?.string) : { ...SEALED, json: true };

const hostedContent: ReplyShape = oneOrMany((node, reply) => (node.kind === "object" ? hosted : sealed)(node, reply));
const hosted = sealedObject({
  ...NAMES,
  ...all(structural, "encrypted_stdout file_id"),
  content: hostedContent,
  source: (node, reply) => (node.get("type")?.string === "base64" ? file : sealed)(node, reply),
});
const file = sealedObject({ data: generatedMedia });

export const block = variants<Reply>(
  "type",
  {
    text: object({ ...NAMES, text: textFor(TEXT), citations: list(citation) }),
    thinking: object({ ...NAMES, thinking: textFor(SIGNED_REASONING) }),
    redacted_thinking: object(all(structural, "type data")),
    tool_use: (node, reply) =>
      object<Reply>({ ...NAMES, input: (input) => reply.value(input, inputUse(node)) })(node, reply),
  },
  hosted,
);

const content = signedBlocks(block, signatureOf, (item, given) => handedMembers(item, given, CONTENT_KEYS), isCall);

const token = sealedObject(all(structural, "type token"));

/** What a message and its last delta both say. */
export const ENDING = {
  stop_reason: structural,
  stop_details: sealedObject({ ...all(structural, "type fallback_credit_token"), resumption: token }),
  container: sealedObject({ id: structural }),
};

export const message = object<Reply>({
  ...all(structural, "type role model"),
  ...ENDING,
  id: storedId,
  content,
  incomplete_content: sealed,
});

export const messagesReply: ReplyShape = (node, reply) => {
  message(node, reply);
  if (reply.context.stopped) reply.edit(setMember(node, "stop_reason", '"refusal"'));
};
