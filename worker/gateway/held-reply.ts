import { parseJson } from "../../shared/base/json/parse.ts";
import { applyEdits, byStart } from "../../shared/base/text.ts";
import type { Outcome } from "../../shared/features/audit/record.ts";
import type { Operation } from "../../shared/protocols/protocol.ts";
import { ReplyContext, type ReplyOptions } from "../../shared/reply/context.ts";
import { replyRulesOf } from "../../shared/reply/rules.ts";
import { discharge } from "./duties.ts";
import type { Exchange } from "./exchange.ts";
import { noteReply, relayReply, rewriteWhole, streamOf } from "./model-reply.ts";
import { type Send, streamResponse } from "./relay.ts";
import { replyHeaders } from "./reply-headers.ts";
import { type Outgoing, type Route, UpstreamCall } from "./upstream.ts";

/** Nothing lets the reply go on to the next inspector. */
export type Ruling = { pardon: string[] } | { askAgain: string } | undefined;

/** Looks at a whole reply through its transcripts. It may throw a `Refusal`, which the client gets in the reply's place. */
export type Inspector = (context: ReplyContext, mayAskAgain: boolean) => Promise<Ruling>;

export interface Turn {
  exchange: Exchange;
  route: Route;
  operation: Operation;
  outgoing: Outgoing;
  options: ReplyOptions;
}

interface Received {
  response: Response;
  bytes: Uint8Array;
}

/** A reply as the client would get it. */
interface Draft {
  context: ReplyContext;
  body: BodyInit | null;
  broken: boolean;
}

const utf8 = new TextDecoder();

const contextFor = ({ exchange, options }: Turn, pardoned?: ReadonlySet<string>): ReplyContext =>
  new ReplyContext(replyRulesOf(exchange.tenant.policy), { ...options, keepTranscripts: true, pardoned });

function draftOf(turn: Turn, { response, bytes }: Received, pardoned: ReadonlySet<string>): Draft {
  const context = contextFor(turn, pardoned);
  const stream = streamOf(response, turn.operation, context);
  if (!stream) return { context, body: rewriteWhole(response, bytes, turn.operation, context), broken: false };
  return { context, body: stream.push(utf8.decode(bytes)) + stream.end(), broken: stream.broken };
}

/** The same call with a note after it. Nothing comes back unless the upstream answers well, and in the same form. */
async function askAgain(
  { exchange, route, operation, outgoing }: Turn,
  note: string,
  like: Response,
): Promise<Received | undefined> {
  const source = outgoing.body as string;
  const body = applyEdits(source, (operation.withNote?.(parseJson(source), note) ?? []).sort(byStart));
  // Under the same idempotency key the upstream would give the same answer.
  const headers = outgoing.headers.filter(([name]) => name !== "idempotency-key");
  exchange.record.retries = (exchange.record.retries ?? 0) + 1;
  const call = new UpstreamCall(exchange, route, { ...outgoing, headers, body });
  const bytes = await call.bytes().catch(() => undefined);
  const response = bytes && (await call.response);
  const sameForm = response?.headers.get("content-type") === like.headers.get("content-type");
  return bytes && response?.ok && sameForm ? { response, bytes } : undefined;
}

async function settleOn(turn: Turn, call: UpstreamCall, inspectors: readonly Inspector[]): Promise<Draft> {
  const { exchange, operation, outgoing } = turn;
  let received: Received = { response: await call.response, bytes: await call.bytes() };
  let mayAskAgain = operation.withNote !== undefined && typeof outgoing.body === "string";
  const pardoned = new Set<string>();
  let draft = draftOf(turn, received, pardoned);
  for (let index = 0; index < inspectors.length; index++) {
    const ruling = await inspectors[index](draft.context, mayAskAgain);
    if (ruling && "pardon" in ruling && ruling.pardon.length > 0) {
      for (const value of ruling.pardon) pardoned.add(value);
      draft = draftOf(turn, received, pardoned);
    }
    if (!ruling || "pardon" in ruling) continue;
    const next = await askAgain(turn, ruling.askAgain, received.response);
    if (next) {
      noteReply(exchange, draft.context);
      [received, draft, index] = [next, draftOf(turn, next, pardoned), -1];
    } else [mayAskAgain, index] = [false, index - 1];
  }
  await discharge(exchange, draft.context.pendingWrites);
  noteReply(exchange, draft.context);
  return draft;
}

/** Holds a reply until every inspector has let it pass. It still arrives as a stream if one was asked for. */
export async function holdReply(turn: Turn, call: UpstreamCall, inspectors: readonly Inspector[]): Promise<Response> {
  const { exchange, operation } = turn;
  const response = await call.response;
  const context = contextFor(turn);
  if (!response.ok) return relayReply(exchange, call, operation, context);
  const headers = replyHeaders(response.headers, context.rules.detector);
  const stream = streamOf(response, operation, context);
  if (!stream) return exchange.respond((await settleOn(turn, call, inspectors)).body, response.status, headers);

  const produce = async (send: Send): Promise<Outcome> => {
    const { body, broken } = await settleOn(turn, call, inspectors);
    await send(body as string);
    return broken ? "cut_off" : "completed";
  };
  return streamResponse(exchange, { status: response.status, headers }, produce, stream);
}
