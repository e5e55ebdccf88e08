import { parseJson } from "../../shared/base/json/parse.ts";
import { Refusal } from "../../shared/base/refusal.ts";
import type { Operation } from "../../shared/protocols/protocol.ts";
import type { ReplyContext } from "../../shared/reply/context.ts";
import { emptyReply, type StreamRewriter } from "../../shared/reply/event-stream.ts";
import { Reply } from "../../shared/reply/reply.ts";
import { SEALED, TEXT } from "../../shared/reply/use.ts";
import { judgeAfterwards } from "../oversight/judge.ts";
import { textOf } from "./body.ts";
import { discharge } from "./duties.ts";
import type { Exchange } from "./exchange.ts";
import { pump, type Relay, streamResponse } from "./relay.ts";
import { replyHeaders } from "./reply-headers.ts";
import type { UpstreamCall } from "./upstream.ts";

const utf8 = new TextDecoder();

/** Adds what was done to a reply to the call's record. */
export function noteReply(exchange: Exchange, context: ReplyContext): void {
  const { record, tenant } = exchange;
  if (tenant.policy.settings.judge?.when === "after") exchange.later(judgeAfterwards(exchange, context));
  record.findings = record.findings.concat(context.tally.rows());
  if (context.unrestored > 0) record.unrestored = context.unrestored;
}

/** The operation's stream rewriter, if this response is a stream. */
export function streamOf(response: Response, operation: Operation, context: ReplyContext): StreamRewriter | undefined {
  const isEvents = response.headers.get("content-type")?.toLowerCase().startsWith("text/event-stream");
  if (!response.ok || !(isEvents || operation.alwaysStreams)) return undefined;
  if (!operation.stream)
    throw new Refusal(
      "upstream_failed",
      "The upstream answered with a stream, which Weir cannot rewrite on this route.",
    );
  return operation.stream(new Reply(context));
}

/** Rewrites a reply that came whole. An upstream's error keeps its wording: it is redacted, and nothing is restored. */
export function rewriteWhole(
  response: Response,
  bytes: Uint8Array,
  operation: Operation,
  context: ReplyContext,
): BodyInit | null {
  if (bytes.length === 0) {
    if (response.status === 200 && operation.name !== "other") throw emptyReply();
    return null;
  }
  const reply = new Reply(context);
  const text = response.ok ? textOf(bytes) : utf8.decode(bytes);
  const type = response.headers.get("content-type") ?? "";
  if (text === undefined) {
    if (context.options.media && !/json|text/i.test(type)) return bytes;
    throw new Refusal(
      "upstream_failed",
      'The upstream answered with data that is not text. To let it pass, set "media": "allow".',
    );
  }
  const looksLikeJson = /^\s*[{[]/.test(text);
  if (!response.ok) return reply.filter(text, { ...SEALED, json: looksLikeJson });
  if (operation.name === "other" && !/json(;|$)/i.test(type)) return reply.filter(text, TEXT);
  try {
    return reply.rewrite(parseJson(text), operation.reply);
  } catch (error) {
    if (!(error instanceof Refusal) || error.status >= 500) throw error;
    throw new Refusal("upstream_failed", "The upstream's reply is not JSON that Weir can read.");
  }
}

function withPendingWrites(exchange: Exchange, stream: StreamRewriter, { pendingWrites }: ReplyContext): Relay {
  const after = (text: string): string | Promise<string> =>
    pendingWrites.length === 0 ? text : discharge(exchange, pendingWrites).then(() => text);
  return {
    push: (text) => after(stream.push(text)),
    end: () => after(stream.end()),
    fail: (refusal) => stream.fail(refusal),
    keepAlive: stream.keepAlive,
    get closed() {
      return stream.closed;
    },
    get broken() {
      return stream.broken;
    },
  };
}

/** Passes a model's reply to the client, redacted and restored, as it arrives. */
export async function relayReply(
  exchange: Exchange,
  call: UpstreamCall,
  operation: Operation,
  context: ReplyContext,
): Promise<Response> {
  const response = await call.response;
  try {
    const { status } = response;
    const headers = replyHeaders(response.headers, context.rules.detector);
    const stream = streamOf(response, operation, context);
    if (stream) {
      const relay = withPendingWrites(exchange, stream, context);
      return streamResponse(
        exchange,
        { status, headers },
        (send) => pump(call, relay, send),
        relay,
        () => noteReply(exchange, context),
      );
    }
    const body = rewriteWhole(response, await call.bytes(), operation, context);
    if (context.pendingWrites.length > 0) await discharge(exchange, context.pendingWrites);
    noteReply(exchange, context);
    return exchange.respond(body, status, headers);
  } catch (error) {
    call.cancel();
    throw error;
  }
}
