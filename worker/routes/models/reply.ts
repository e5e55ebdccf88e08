import { parseJson } from "../../../shared/base/json/parse.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { Outcome } from "../../../shared/features/audit/record.ts";
import { TEXT_FRAMING } from "../../../shared/protocols/framing.ts";
import type { Operation } from "../../../shared/protocols/protocol.ts";
import { ReplyContext } from "../../../shared/reply/context.ts";
import { emptyReply, type StreamRewriter } from "../../../shared/reply/event-stream.ts";
import { Reply } from "../../../shared/reply/reply.ts";
import { replyRulesOf } from "../../../shared/reply/rules.ts";
import { SEALED, TEXT } from "../../../shared/reply/use.ts";
import { later } from "../../pipeline/context.ts";
import { type ReplyBody, respond } from "../../pipeline/finish.ts";
import { afterStart, pump, type Relay, type Send, streamResponse } from "../../pipeline/relay.ts";
import { replyHeaders } from "../../pipeline/reply-headers.ts";
import type { UpstreamCall } from "../../pipeline/upstream.ts";
import { textOf } from "../../platform/body.ts";
import { isMedia, relayMedia } from "./media-reply.ts";
import { writePending } from "./pending-writes.ts";
import type { Turn } from "./turn.ts";

const STREAM_TYPE = /^(?:text\/event-stream|application\/vnd\.amazon\.eventstream)/;

const utf8 = new TextDecoder();

export const replyContextOf = ({ call, route, options }: Turn): ReplyContext =>
  new ReplyContext(replyRulesOf(call.tenant.policy, route.upstream.disable), options);

/** Adds what was done to a reply to the call's record. */
export function noteReply({ call, afterReply }: Turn, context: ReplyContext): void {
  call.recorder.foundInReply(context.tally.rows());
  call.recorder.usedTokens(context.counter.tokens);
  for (const read of afterReply) later(call, read(context));
}

/** The same for the reply that the client gets. */
export function noteLastReply(turn: Turn, context: ReplyContext): void {
  noteReply(turn, context);
  turn.call.recorder.count("unrestored", context.unrestored);
  if (context.unusable) turn.call.recorder.refused(context.unusable);
}

/** What a stream had restored before it broke may come back as history too. */
function endStream(turn: Turn, context: ReplyContext): void {
  context.endLines();
  if (context.pendingWrites.length > 0)
    later(
      turn.call,
      writePending(
        turn,
        context.pendingWrites.filter(({ kind }) => kind === "line"),
      ),
    );
  noteLastReply(turn, context);
}

const streamTypeOf = ({ headers }: Response): string | undefined =>
  STREAM_TYPE.exec(headers.get("content-type")?.toLowerCase() ?? "")?.[0];

export const isStream = (response: Response, { alwaysStreams = false }: Operation): boolean =>
  response.ok && (alwaysStreams || streamTypeOf(response) !== undefined);

/** The operation's stream rewriter, if this response is a stream. */
export function streamOf(response: Response, operation: Operation, context: ReplyContext): StreamRewriter | undefined {
  if (!isStream(response, operation)) return undefined;
  const type = streamTypeOf(response);
  if (!operation.stream || (type && type !== (operation.framing ?? TEXT_FRAMING).mediaType))
    throw new Refusal(
      "upstream_failed",
      "The upstream answered with a stream, which Weir cannot rewrite on this route.",
    );
  return operation.stream(new Reply(context));
}

/**
 * Rewrites a reply that came whole, or notes in `context` that it is unusable. An upstream's error keeps its wording:
 * it is redacted, and nothing is restored.
 */
export function rewriteWhole(
  response: Response,
  bytes: Uint8Array,
  operation: Operation,
  context: ReplyContext,
): ReplyBody {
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
  if ((operation.name === "other" || operation.takesForm) && !/json(;|$)/i.test(type)) return reply.filter(text, TEXT);
  try {
    const root = parseJson(text);
    context.counter.noteReply(root);
    return reply.rewrite(root, operation.reply);
  } catch (error) {
    if (!(error instanceof Refusal) || error.status >= 500) throw error;
    if (error.code !== "unusable_reply") {
      const limit = error.code === "too_large" ? ` ${error.message}` : "";
      throw new Refusal("upstream_failed", `The upstream's reply is not JSON that Weir can read.${limit}`).because(
        error,
      );
    }
    context.unusable = error;
    return null;
  }
}

/**
 * Text waits for the writes that it depends on. A link creates an object, which can take long, and no call can follow it
 * before the reply has ended. So only the last event waits for that.
 */
function withPendingWrites(turn: Turn, stream: StreamRewriter, { pendingWrites }: ReplyContext): Relay {
  let linking: Promise<unknown> | undefined;
  function after(text: string): string | Promise<string> {
    if (stream.underWay && pendingWrites.length > 0 && pendingWrites.every(({ kind }) => kind === "link")) {
      linking = Promise.all([linking, writePending(turn, pendingWrites)]);
      later(turn.call, linking);
    }
    const due = stream.underWay ? undefined : linking;
    return pendingWrites.length === 0 && !due
      ? text
      : Promise.all([due, writePending(turn, pendingWrites)]).then(() => text);
  }
  return {
    push: (text) => after(stream.push(text)),
    end: () => after(stream.end()),
    fail: (refusal) => stream.fail(refusal),
    keepAlive: stream.keepAlive,
    get closed() {
      return stream.closed;
    },
    get underWay() {
      return stream.underWay;
    },
    get broken() {
      return stream.broken;
    },
  };
}

/** Passes a model's reply to the client, redacted and restored, as it arrives. `gate` stands between a stream and the client. */
export async function relayReply(
  turn: Turn,
  upstream: UpstreamCall,
  gate?: (relay: Relay, context: ReplyContext) => Relay & { abandon(): void },
): Promise<Response> {
  const { call, operation } = turn;
  const context = replyContextOf(turn);
  const response = await upstream.response;
  try {
    const { status } = response;
    const headers = replyHeaders(response.headers, context.rules.detector);
    if (operation.answersWithMedia && isMedia(response)) return await relayMedia(call, upstream, headers);
    const stream = streamOf(response, operation, context);
    if (stream) {
      const { framing } = operation;
      const rewritten = withPendingWrites(turn, stream, context);
      const gated = gate?.(rewritten, context);
      const relay = gated ?? rewritten;
      const produce = (send: Send): Promise<Outcome> => pump(upstream, relay, send, framing);
      return streamResponse(
        call,
        { status, headers, framing },
        operation.heldChars ? await afterStart(operation.heldChars, produce) : produce,
        relay,
        () => {
          gated?.abandon();
          endStream(turn, context);
        },
      );
    }
    const body = await upstream.withBody((bytes) => rewriteWhole(response, bytes, operation, context));
    if (context.pendingWrites.length > 0 && !context.unusable) await writePending(turn, context.pendingWrites);
    noteLastReply(turn, context);
    if (context.unusable) throw context.unusable;
    return respond(call, body, status, headers);
  } catch (error) {
    upstream.cancel();
    throw error;
  }
}
