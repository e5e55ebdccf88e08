import { parseJson } from "../../../shared/base/json/parse.ts";
import { applyEdits, byStart } from "../../../shared/base/text.ts";
import { Trie } from "../../../shared/detect/known/trie.ts";
import type { Outcome } from "../../../shared/features/audit/record.ts";
import { TEXT_FRAMING } from "../../../shared/protocols/framing.ts";
import { ReplyContext, type ReplyOptions } from "../../../shared/reply/context.ts";
import { replyRulesOf } from "../../../shared/reply/rules.ts";
import { type ReplyBody, respond } from "../../pipeline/finish.ts";
import type { Inspector } from "../../pipeline/hooks.ts";
import { type Send, streamResponse } from "../../pipeline/relay.ts";
import { replyHeaders } from "../../pipeline/reply-headers.ts";
import { type Outgoing, send, type UpstreamCall } from "../../pipeline/upstream.ts";
import { logFailure } from "../../platform/failures.ts";
import { writePending } from "./pending-writes.ts";
import { noteLastReply, noteReply, relayReply, rewriteWhole, streamOf } from "./reply.ts";
import type { Turn } from "./turn.ts";

interface Received {
  response: Response;
  bytes: Uint8Array;
}

/** A reply as the client would get it. */
interface Draft {
  context: ReplyContext;
  body: ReplyBody;
  broken: boolean;
}

type Rulings = Pick<ReplyOptions, "pardoned" | "condemned">;

export const contextFor = ({ call, route, options }: Turn, rulings?: Rulings): ReplyContext =>
  new ReplyContext(replyRulesOf(call.tenant.policy, route.upstream.disable), {
    ...options,
    keepTranscripts: true,
    ...rulings,
  });

function draftOf(turn: Turn, { response, bytes }: Received, rulings: Rulings): Draft {
  const { operation } = turn;
  const context = contextFor(turn, rulings);
  const stream = streamOf(response, operation, context);
  if (!stream) return { context, body: rewriteWhole(response, bytes, operation, context), broken: false };
  const text = (operation.framing ?? TEXT_FRAMING).decoder()(bytes);
  return { context, body: stream.push(text) + stream.end(), broken: stream.broken };
}

/**
 * The same call with a note after it. Nothing comes back unless the upstream answers well and in the same form, with no
 * reasoning that is signed over the note: the next turn lacks that, and the provider would reject it.
 */
async function askAgain(turn: Turn, outgoing: Outgoing, note: string, like: Response): Promise<Received | undefined> {
  const { call, route, operation } = turn;
  const source = outgoing.body as string;
  const edits = operation.withNote?.(parseJson(source), note) ?? [];
  // The same request would only be paid for twice.
  if (edits.length === 0) return undefined;
  const body = applyEdits(source, edits.sort(byStart));
  // Under the same idempotency key the upstream would give the same answer.
  const headers = outgoing.headers.filter(([name]) => name !== "idempotency-key");
  call.recorder.count("retries");
  try {
    const upstream = await send(call, route, { ...outgoing, headers, body });
    const received = { response: await upstream.response, bytes: await upstream.withBody((bytes) => bytes) };
    const isSameForm = received.response.headers.get("content-type") === like.headers.get("content-type");
    if (!received.response.ok || !isSameForm) return undefined;
    return draftOf(turn, received, {}).context.signsPrompt ? undefined : received;
  } catch (error) {
    logFailure("a model that was asked again gave no answer", error);
    return undefined;
  }
}

export const mayAskAgain = ({ operation }: Turn, { body }: Outgoing): boolean =>
  operation.withNote !== undefined && typeof body === "string";

async function inspect(turn: Turn, outgoing: Outgoing, others: readonly Inspector[], first: Received): Promise<Draft> {
  const inspectors = turn.watcher ? [turn.watcher.inspect, ...others] : others;
  let received = first;
  let mayAsk = mayAskAgain(turn, outgoing);
  const pardoned = new Set<string>();
  const rulings: Rulings = { pardoned };
  let draft = draftOf(turn, received, rulings);
  for (let index = 0; index < inspectors.length; index++) {
    const inspection = await inspectors[index](draft.context, mayAsk);
    if (inspection && "pardon" in inspection && inspection.pardon.length + (inspection.condemn?.length ?? 0) > 0) {
      const before = pardoned.size;
      for (const value of inspection.pardon) pardoned.add(value);
      for (const literal of inspection.condemn ?? []) {
        rulings.condemned ??= new Trie();
        rulings.condemned.add(literal.value, literal);
      }
      // An unusable reply was read only in part, so no inspector has seen what the pardon lets out.
      if (draft.context.unusable && pardoned.size > before) index = -1;
      draft = draftOf(turn, received, rulings);
    }
    if (!inspection || "pardon" in inspection) continue;
    const next = await askAgain(turn, outgoing, inspection.askAgain, received.response);
    if (next) {
      noteReply(turn, draft.context);
      [received, draft, index] = [next, draftOf(turn, next, rulings), -1];
    } else [mayAsk, index] = [false, index - 1];
  }
  await writePending(turn, draft.context.pendingWrites);
  noteLastReply(turn, draft.context);
  return draft;
}

/** The same for a reply that is at hand and cannot be asked for again, like a result of a batch. */
export async function inspectWhole(turn: Turn, inspectors: readonly Inspector[], json: string): Promise<string> {
  const received = { response: Response.json(null), bytes: new TextEncoder().encode(json) };
  const { context, body } = await inspect(turn, { method: "POST", target: "", headers: [] }, inspectors, received);
  if (context.unusable) throw context.unusable;
  return body as string;
}

/** Asks again with a note, and inspects what comes, if anything does. */
export async function correct(
  turn: Turn,
  outgoing: Outgoing,
  note: string,
  like: Response,
): Promise<Draft | undefined> {
  const received = await askAgain(turn, outgoing, note, like);
  return received && inspect(turn, outgoing, [], received);
}

/** Holds a reply until every inspector has let it pass. It still arrives as a stream if one was asked for. */
export async function holdReply(
  turn: Turn,
  outgoing: Outgoing,
  inspectors: readonly Inspector[],
  upstream: UpstreamCall,
): Promise<Response> {
  const { call, operation } = turn;
  const response = await upstream.response;
  if (!response.ok) return relayReply(turn, upstream);
  const { status } = response;
  const context = contextFor(turn);
  const headers = replyHeaders(response.headers, context.rules.detector);
  const stream = streamOf(response, operation, context);
  const inspected = (): Promise<Draft> =>
    upstream.withBody((bytes) => inspect(turn, outgoing, inspectors, { response, bytes }));
  if (!stream) {
    const draft = await inspected();
    if (draft.context.unusable) throw draft.context.unusable;
    return respond(call, draft.body, status, headers);
  }
  const produce = async (sendText: Send): Promise<Outcome> => {
    const { body, broken } = await inspected();
    await sendText(body as string);
    return broken ? "cut_off" : "completed";
  };
  return streamResponse(call, { status, headers, framing: operation.framing }, produce, stream);
}
