import { setMember } from "../../../base/json/edit.ts";
import type { JsonNode } from "../../../base/json/node.ts";
import { parseJson } from "../../../base/json/parse.ts";
import { all, data, list, type Members, object, opaque, structural, variants } from "../../../base/json/shape.ts";
import type { Channel } from "../../../reply/channel.ts";
import type { Reply, ReplyShape } from "../../../reply/reply.ts";
import { jsonArguments, SIGNED_REASONING, TEXT, type Use } from "../../../reply/use.ts";
import { generatedMedia, movedIn, rewriteBlocks, sealed, sealedObject, storedId, tallies } from "../../reply-shapes.ts";
import { type Handed, keepIfRedacted } from "../../signed.ts";
import { isCall, STEP_NAMES, signatureOf, summaryOf } from "./steps.ts";

export const ANSWER: Use = { ...TEXT, offsets: "bytes" };
/** Interactions has no word for a reply that was filtered. */
export const FILTERED = "incomplete";

export const NAMES = all<Reply>(structural, STEP_NAMES);

export const annotationsIn = (channel: Channel | undefined): ReplyShape =>
  list(object({ type: structural, start_index: movedIn(channel, "start"), end_index: movedIn(channel, "end") }));

/** The provider's own tools have already run on the placeholders, so nothing is restored in their steps. */
export const hosted = sealedObject({ ...NAMES, data: generatedMedia, ...all(structural, "uri mime_type") });

function contentOf(use: Use): ReplyShape {
  const text: ReplyShape = (node, reply) => {
    const channels = node.children.filter(({ key }) => key === "text").map((member) => reply.text(member, use));
    object<Reply>({ type: structural, text: opaque, annotations: annotationsIn(channels.at(-1)) })(node, reply);
  };
  return variants("type", { text }, hosted);
}

const answer = contentOf(ANSWER);
const contents = object<Reply>({ ...NAMES, content: list(answer), error: sealed });
const echo: ReplyShape = (node, reply) => reply.repeat(() => data(node, reply));

export const step = variants<Reply>(
  "type",
  {
    ...all(contents, "model_output user_input"),
    text: answer,
    thought: sealedObject({ ...NAMES, summary: list(contentOf(SIGNED_REASONING)) }),
    function_call: (node, reply) => {
      const use = jsonArguments(node.get("name")?.string);
      object<Reply>({ ...NAMES, arguments: (value) => reply.value(value, use) })(node, reply);
    },
    function_result: object({ ...NAMES, result: echo }),
  },
  hosted,
);

const steps: ReplyShape = (node, reply) => {
  if (node.kind !== "array") return reply.data(node);
  const rewrite = (item: JsonNode): string => {
    const given = reply.rewrite(item, step);
    if (given !== item.raw && signatureOf(item)) {
      const texts = summaryOf(parseJson(given));
      keepIfRedacted(
        reply,
        signatureOf(item),
        summaryOf(item).map(({ raw }, at): Handed => [raw, texts[at].raw]),
      );
    }
    return given;
  };
  rewriteBlocks(node, reply, rewrite, isCall);
};

const MEMBERS: Members<Reply> = {
  ...all(structural, "object model agent status role created updated service_tier environment_id"),
  ...all(structural, "previous_interaction_id cached_content continuation_token"),
  ...all(steps, "steps outputs"),
  ...all(echo, "input system_instruction tools response_format labels"),
  // It repeats the steps, which have been cut short if the reply was.
  output_text: (node, reply) => (reply.context.stopped ? reply.replace(node, '""') : echo(node, reply)),
  continuation_ids: list(structural),
  usage: tallies,
  errors: sealed,
};

/** `id` says what becomes of its id, which a stream repeats. */
export function interactionWith(id: ReplyShape): ReplyShape {
  const members = object({ ...MEMBERS, id });
  return (node, reply) => {
    members(node, reply);
    if (reply.context.stopped) reply.edit(setMember(node, "status", `"${FILTERED}"`));
  };
}

export const interactionReply = interactionWith(storedId);
