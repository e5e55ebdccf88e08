import { Refusal } from "../../shared/base/refusal.ts";
import { openai } from "../../shared/protocols/openai/openai.ts";
import type { Protocol } from "../../shared/protocols/protocol.ts";
import type { Env } from "../env.ts";
import { readClaim } from "../evidence/claim.ts";
import { checkRate } from "../tenants/authenticate.ts";
import { asRefusal } from "../unexpected.ts";
import { type Identified, identify } from "./agent-key.ts";
import { discardBody } from "./body.ts";
import { DryRun } from "./disclose.ts";
import { type Background, Exchange } from "./exchange.ts";
import { readNames } from "./naming.ts";

export interface Served {
  exchange: Exchange;
  identified: Identified;
  /** Says whose error shape a refusal takes from here on. */
  speak(protocol: Protocol): void;
}

/** Until the protocol is known. Every SDK finds a message in OpenAI's shape. */
const ANY_PROTOCOL: Protocol = openai;

function refusalResponse(refusal: Refusal, protocol: Protocol, requestId: string, headers: Headers): Response {
  for (const [name, value] of Object.entries(refusal.headers ?? {})) headers.set(name, value);
  headers.set("x-weir-request-id", requestId);
  // SDKs retry every 5xx unless told that nothing will have changed.
  if (refusal.status === 500) headers.set("x-should-retry", "false");
  return Response.json(protocol.error(refusal, requestId), { status: refusal.status, headers });
}

/** Runs one call by an agent: finds its key, and turns whatever goes wrong into a refusal and a record. */
export async function serveAgent(
  request: Request,
  env: Env,
  ctx: Background,
  handle: (served: Served) => Promise<Response>,
): Promise<Response> {
  const requestId = crypto.randomUUID();
  let exchange: Exchange | undefined;
  let protocol = ANY_PROTOCOL;
  try {
    const { url, headers } = request;
    const identified = await identify(env, headers, url.slice(url.indexOf("/", url.indexOf("//") + 2)));
    exchange = new Exchange(env, ctx, request, identified.caller, requestId);
    const speak = (chosen: Protocol): void => {
      protocol = chosen;
    };
    return await handle({ exchange, identified, speak });
  } catch (error) {
    if (exchange && error instanceof DryRun) return exchange.json(error.report);
    const refusal = asRefusal(error);
    exchange?.fail(refusal);
    await discardBody(request);
    return refusalResponse(refusal, protocol, requestId, exchange?.stamp(new Headers()) ?? new Headers());
  }
}

/** What every route checks once it knows how to word a refusal. */
export async function admit(exchange: Exchange): Promise<void> {
  if (/websocket/i.test(exchange.request.headers.get("upgrade") ?? "")) {
    throw new Refusal("invalid_request", "Weir cannot read WebSockets. Have the client use HTTP.");
  }
  readNames(exchange);
  readClaim(exchange);
  await checkRate(exchange.env, exchange);
}
