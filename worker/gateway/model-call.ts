import type { JsonNode } from "../../shared/base/json/node.ts";
import { parseJson } from "../../shared/base/json/parse.ts";
import { Refusal } from "../../shared/base/refusal.ts";
import { allowsMedia, modelDestination, modelReadingRules } from "../../shared/protocols/model-request.ts";
import type { ModelProtocol, Operation } from "../../shared/protocols/protocol.ts";
import { type ReadingContext, readJson } from "../../shared/read/document.ts";
import { ReplyContext, type ReplyOptions } from "../../shared/reply/context.ts";
import { serialize } from "../../shared/reply/event-stream.ts";
import { replyRulesOf } from "../../shared/reply/rules.ts";
import { evidenceInspectors } from "../evidence/inspector.ts";
import { mendersOf } from "../oversight/mending.ts";
import { requireText, withBody } from "./body.ts";
import { disclose } from "./disclose.ts";
import { recall, sessionBehind } from "./duties.ts";
import { forwardedHeaders, readEnvelope } from "./envelope.ts";
import type { Exchange } from "./exchange.ts";
import { holdReply } from "./held-reply.ts";
import { relayReply } from "./model-reply.ts";
import { idOf } from "./terms.ts";
import { type Outgoing, type Route, UpstreamCall } from "./upstream.ts";

/** A call that has been decided, and what its reply may restore. */
export interface Prepared {
  outgoing: Outgoing;
  options: ReplyOptions;
}

const NOT_JSON = /^(?:multipart|image|audio|video)\/|^application\/(?:pdf|zip|octet-stream)/i;

function parseBody({ headers }: Request, bytes: Uint8Array): JsonNode | undefined {
  if (bytes.length === 0) return undefined;
  if (NOT_JSON.test(headers.get("content-type") ?? "")) {
    throw new Refusal("unsupported_media", "Weir cannot read uploads. Send the text in a JSON request instead.");
  }
  return parseJson(requireText(bytes));
}

/** Reads and decides a call to a model. */
export async function prepare(
  exchange: Exchange,
  route: Route,
  operation: Operation,
  body: JsonNode | undefined,
): Promise<Prepared> {
  const { request, tenant, record } = exchange;
  const { settings } = tenant.policy;
  const continued = operation.continues?.(body);
  if (continued && operation.history) exchange.use.continues = true;
  if (continued) record.session ??= await sessionBehind(exchange, continued);
  const names = (body && operation.recalls?.(body)) ?? [];
  const context: ReadingContext = {
    cacheScope: `${idOf(tenant.policy)} ${route.name} ${operation.name}`,
    rulesFor: modelReadingRules(settings, route.name),
    recalled: names.length > 0 ? await recall(exchange, names) : undefined,
  };

  const sent = forwardedHeaders(request.headers).filter(([name]) => name !== "content-type");
  if (body) sent.push(["content-type", "application/json"]);
  const envelope = readEnvelope(route.target, sent, context);
  const documents = [...(body ? [readJson(body, operation.request, context)] : []), ...envelope.documents];
  const { texts, replyValues, remaining } = await disclose(
    exchange,
    modelDestination(settings, route.name, operation),
    documents,
  );
  const [target, headers] = texts.slice(-2);
  return {
    outgoing: { method: request.method, target, headers: envelope.headers(headers), body: body && texts[0] },
    options: {
      asked: body && operation.asked?.(body),
      values: replyValues,
      budget: remaining,
      observe: record.observed,
      media: allowsMedia(settings, route.name),
    },
  };
}

/** The last rung of the ladder: when no form of the call fits the budget, Weir answers in the model's place. */
function fixedReply(exchange: Exchange, operation: Operation, body: JsonNode | undefined, error: unknown): Response {
  const { fixedReply: text, onExceed } = exchange.tenant.policy.settings.budget;
  const applies = error instanceof Refusal && error.code === "budget_exceeded" && onExceed === "degrade";
  const canned = applies && text !== undefined && body ? operation.canned?.(text, body) : undefined;
  if (canned === undefined) throw error;
  if (typeof canned === "string")
    return exchange.respond(canned, 200, new Headers({ "content-type": "application/json" }));
  return exchange.respond(canned.map(serialize).join(""), 200, new Headers({ "content-type": "text/event-stream" }));
}

export async function callModel(exchange: Exchange, route: Route, protocol: ModelProtocol): Promise<Response> {
  const { request, tenant, record } = exchange;
  const [path] = route.target.split("?", 1);
  const operation = protocol.operationFor(request.method, path, new URLSearchParams(route.target.slice(path.length)));
  record.operation = operation.name;

  // The request's texts go out of scope here, before the long wait for the model.
  const started = await withBody(request, async (bytes) => {
    const body = parseBody(request, bytes);
    try {
      const { outgoing, options } = await prepare(exchange, route, operation, body);
      const inspectors =
        record.observed || !(operation.stream || operation.withNote)
          ? []
          : [...evidenceInspectors(exchange), ...mendersOf(exchange)];
      const held = inspectors.length > 0 ? { inspectors, outgoing } : undefined;
      return { call: new UpstreamCall(exchange, route, outgoing), options, held };
    } catch (error) {
      return fixedReply(exchange, operation, body, error);
    }
  });
  if (started instanceof Response) return started;
  const { call, options, held } = started;
  if (held) return holdReply({ exchange, route, operation, outgoing: held.outgoing, options }, call, held.inspectors);
  const keepTranscripts = tenant.policy.settings.judge?.when === "after";
  return relayReply(
    exchange,
    call,
    operation,
    new ReplyContext(replyRulesOf(tenant.policy), { ...options, keepTranscripts }),
  );
}
