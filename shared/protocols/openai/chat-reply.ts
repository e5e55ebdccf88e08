import { removeChildren, setMember } from "../../base/json/edit.ts";
import type { JsonNode } from "../../base/json/node.ts";
import { all, list, object, opaque, structural } from "../../base/json/shape.ts";
import type { Channel } from "../../reply/channel.ts";
import type { Reply, ReplyShape } from "../../reply/reply.ts";
import { SIGNED_REASONING } from "../../reply/use.ts";
import { tokensMayPass } from "../logprobs.ts";
import { movedIn } from "../reply-shapes.ts";
import { keepRedacted } from "../signed.ts";
import { toolOf, useOf, walkMessage } from "./chat-message.ts";

export const ENVELOPE = all<Reply>(structural, "id object created model system_fingerprint service_tier obfuscation");

export const annotationsOf = (content: Channel | undefined): ReplyShape =>
  list(
    object({
      type: structural,
      url_citation: object({ start_index: movedIn(content, "start"), end_index: movedIn(content, "end") }),
    }),
  );

const isCall = ({ key }: JsonNode): boolean => key === "tool_calls" || key === "function_call";

function rewriteMessage(message: JsonNode, reply: Reply): void {
  let content: Channel | undefined;
  const annotations = message.get("annotations");
  const walk = (members: JsonNode[]): void =>
    walkMessage(members, reply, (text) => {
      const use = useOf(text, toolOf(text));
      const signature = use === SIGNED_REASONING ? text.trail.at(-2)?.get("signature")?.string : undefined;
      if (signature && text.node.string) {
        keepRedacted(reply, signature, text.node.string, reply.delta(text.node, signature, use, true));
        return;
      }
      const isContent = text.trail.length === 1 && text.node.key === "content";
      const channel = reply.text(text.node, isContent && annotations ? { ...use, offsets: "codePoints" } : use);
      if (isContent) content = channel;
    });
  walk(message.children.filter((member) => !isCall(member)));
  const calls = message.children.filter(isCall);
  if (!reply.context.stopped) walk(calls);
  else for (const edit of removeChildren(message, new Set(calls))) reply.edit(edit);
  if (annotations) annotationsOf(content)(annotations, reply);
}

const aroundMessage = object<Reply>({
  ...all(opaque, "message logprobs token_ids"),
  ...all(structural, "index finish_reason"),
});

const choice: ReplyShape = (node, reply) => {
  for (const member of node.children) {
    if (member.key === "message" && member.kind === "object") rewriteMessage(member, reply);
    else if (member.key === "message") reply.data(member);
  }
  aroundMessage(node, reply);
  if (reply.context.stopped && node.kind === "object") reply.edit(setMember(node, "finish_reason", '"content_filter"'));
  for (const copy of node.children.filter(({ key }) => key === "logprobs" || key === "token_ids")) {
    const tokens = copy.children.flatMap((field) => field.children);
    if (copy.children.length > 0 && !tokensMayPass(tokens, reply)) reply.replace(copy, "null");
  }
};

export const chatReply = object<Reply>({ ...ENVELOPE, choices: list(choice) });
