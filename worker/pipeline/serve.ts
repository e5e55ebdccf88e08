import type { Refusal } from "../../shared/base/refusal.ts";
import { BEDROCK_ERRORS, isBedrockCall } from "../../shared/protocols/bedrock/errors.ts";
import { openAiError } from "../../shared/protocols/openai/errors.ts";
import type { Protocol } from "../../shared/protocols/protocol.ts";
import { newRequestId } from "../objects/audit/client.ts";
import { discardBody, requestBody, withBody } from "../platform/body.ts";
import { asRefusal } from "../platform/failures.ts";
import { admit, openCall } from "./admit.ts";
import type { Arrival, CallContext } from "./context.ts";
import { type Cleared, type Disclosure, disclose } from "./disclose.ts";
import { finishRefused, respondItself } from "./finish.ts";
import { type Identity, identify } from "./identify.ts";
import { noteOpen, requireRunning } from "./open-calls.ts";
import type { Route } from "./route.ts";
import { type Outgoing, send, type UpstreamCall } from "./upstream.ts";

/** What a path leads to: a model, a tool, or one of Weir's own routes. */
export interface Endpoint extends Pick<Protocol, "error" | "errorHeaders"> {
  /** As records name it. */
  name: string;
  /** The id of the session that the path names. */
  session?: string;
  /** Refuses what it can before the body is there, and says how to read that. */
  accept(call: CallContext): ReadWhole | Streamed;
  /** Gets what sending will need, so that a call that cannot leave is not charged. */
  prepare?(call: CallContext): Promise<unknown> | undefined;
}

type ReadWhole = (body: Uint8Array) => Message | Promise<Message>;

/** For a body that need not fit in memory. It takes the steps from reading on by itself, a piece at a time. */
interface Streamed {
  respond(): Promise<Response>;
}

/** A request that has been read. */
export interface Message {
  /** With the session, if it took the body to name it. */
  call: CallContext;
  /** Decided in order. Only a batch has several. */
  disclosures: Disclosure[];
  /** An answer to give in the place of a refusal. */
  insteadOf?(refusal: Refusal): Response | undefined;
  /** What to send, or Weir's own answer. */
  write(cleared: Cleared[]): Delivery | Response | Promise<Response>;
}

export interface Delivery {
  route: Route;
  outgoing: Outgoing;
  /** It lives as long as the reply does, so it must keep none of the request's texts. */
  relay(upstream: UpstreamCall): Promise<Response>;
}

/** One call by an agent, from its key to its reply. Whatever goes wrong becomes a refusal and a record. */
export function serve(arrival: Arrival, endpointFor: (identity: Identity) => Endpoint): Promise<Response> {
  const response = answer(arrival, endpointFor);
  // The runtime would drop a call whose client leaves, before it has a record.
  arrival.background.waitUntil(response);
  return response;
}

async function answer(arrival: Arrival, endpointFor: (identity: Identity) => Endpoint): Promise<Response> {
  const requestId = newRequestId();
  let call: CallContext | undefined;
  let endpoint: Endpoint | undefined;
  try {
    // Identify
    const identity = await identify(arrival.env, arrival.request);
    requireRunning();
    call = openCall(arrival, identity.caller, requestId);
    noteOpen(call);
    endpoint = endpointFor(identity);
    call.recorder.describe({ upstream: endpoint.name });
    call = await admit(call, endpoint.session);
    const read = endpoint.accept(call);
    const preparing = endpoint.prepare?.(call);
    if (preparing) await preparing;
    if ("respond" in read) return await read.respond();

    // The request takes the isolate's memory only in here, and not during the long wait for the upstream.
    const sent = await withBody(requestBody(call.tenant.id, arrival.request), async (body) => {
      // Read
      const message = await read(body);

      // Find, decide, rewrite
      const cleared: Cleared[] = [];
      for (const disclosure of message.disclosures) {
        const outcome = await disclose(message.call, disclosure);
        if (outcome.kind === "dryRun") return respondItself(message.call, JSON.stringify(outcome.report));
        if (outcome.kind === "refused") return message.insteadOf?.(outcome.refusal) ?? Promise.reject(outcome.refusal);
        cleared.push(outcome);
      }
      const delivery = await message.write(cleared);
      if (delivery instanceof Response) return delivery;

      // Send
      return { upstream: await send(message.call, delivery.route, delivery.outgoing), relay: delivery.relay };
    });

    // Relay
    return sent instanceof Response ? sent : await sent.relay(sent.upstream);
  } catch (error) {
    const refusal = asRefusal(error);
    if (call) finishRefused(call, refusal);
    await discardBody(arrival.request);
    // Until the endpoint is known: every SDK but AWS's finds a message in OpenAI's shape.
    const wording = endpoint ?? (isBedrockCall(arrival.request.url) ? BEDROCK_ERRORS : { error: openAiError });
    const body = wording.error(refusal, requestId);
    const headers = new Headers({
      ...refusal.headers,
      ...wording.errorHeaders?.(refusal),
      "x-weir-request-id": requestId,
    });
    // SDKs retry every 5xx unless told that nothing will have changed.
    if (refusal.status === 500) headers.set("x-should-retry", "false");
    return Response.json(body, { status: refusal.status, headers: call?.recorder.stamp(headers) ?? headers });
  }
}
