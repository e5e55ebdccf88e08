import { setMember } from "../../base/json/edit.ts";
import type { JsonNode } from "../../base/json/node.ts";
import { all, list, object, opaque, ordered, structural } from "../../base/json/shape.ts";
import type { Reader } from "../../read/reader.ts";
import { EventStream } from "../../reply/event-stream.ts";
import type { Reply, ReplyShape } from "../../reply/reply.ts";
import { TEXT } from "../../reply/use.ts";
import { tokensMayPass } from "../logprobs.ts";
import type { Operation } from "../protocol.ts";
import { textFor } from "../reply-shapes.ts";
import { asksForStream, itemsOf, passage, prose } from "../shapes.ts";
import { ENVELOPE } from "./chat-reply.ts";
import { SAMPLING } from "./chat-request.ts";
import { ChatStream, COMPLETION_CHUNKS } from "./chat-stream.ts";
import { textsOf } from "./embeddings.ts";

const around = object<Reply>({
  ...all(structural, "index finish_reason"),
  ...all(opaque, "logprobs token_ids"),
  text: textFor(TEXT),
});

const choice: ReplyShape = (node, reply) => {
  around(node, reply);
  if (reply.context.stopped) reply.edit(setMember(node, "finish_reason", '"content_filter"'));
  for (const copy of node.children.filter(({ key }) => key === "logprobs" || key === "token_ids")) {
    const tokens = [...itemsOf(copy.get("tokens")), copy];
    if (copy.kind !== "literal" && !tokensMayPass(tokens, reply)) reply.replace(copy, "null");
  }
};

export const completions: Operation = {
  name: "completions",
  request: ordered<Reader>(
    { prompt: textsOf("user", "Send the prompt as a string."), suffix: passage("user", prose) },
    { ...SAMPLING, ...all(structural, "best_of echo") },
  ),
  reply: object<Reply>({ ...ENVELOPE, choices: list(choice) }),
  stream: (reply) => new EventStream(new ChatStream(reply, COMPLETION_CHUNKS), reply.context),

  canned(text: string, body: JsonNode) {
    const choices = [{ index: 0, text, logprobs: null, finish_reason: "stop" }];
    const model = body.get("model")?.string;
    const data = JSON.stringify({ id: "cmpl-weir", object: COMPLETION_CHUNKS, created: 0, model, choices });
    return asksForStream(body) ? [{ data }, { data: "[DONE]" }] : data;
  },
};
