import type { JsonNode } from "../../../shared/base/json/node.ts";
import { parseJson } from "../../../shared/base/json/parse.ts";
import { MAX_CHARS_PER_BODY } from "../../../shared/base/limits.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { masksIn } from "../../../shared/decide/placeholders/placeholder.ts";
import { modelDestination, modelReadingRules } from "../../../shared/protocols/model-request.ts";
import type { ModelProtocol, Operation } from "../../../shared/protocols/protocol.ts";
import { type ReadingContext, readJson } from "../../../shared/read/document.ts";
import { encodeEdited } from "../../../shared/read/encode.ts";
import { withFiles } from "../../../shared/read/files.ts";
import { serialize } from "../../../shared/reply/event-stream.ts";
import { Mentions } from "../../../shared/reply/mentions.ts";
import { type CallContext, withNames } from "../../pipeline/context.ts";
import { idOf } from "../../pipeline/effective-policy.ts";
import { forwardedHeaders, readEnvelope } from "../../pipeline/envelope.ts";
import { respondItself } from "../../pipeline/finish.ts";
import { marksAllLines } from "../../pipeline/forks.ts";
import type { Route } from "../../pipeline/route.ts";
import type { Endpoint, Message } from "../../pipeline/serve.ts";
import { takeText } from "../../platform/body.ts";
import { modelName } from "./model-name.ts";
import { hostsNamedEarlier } from "./named-hosts.ts";
import { recall, sessionBehind } from "./pending-writes.ts";
import { relayFor } from "./relay.ts";

const NOT_JSON = /^(?:multipart|image|audio|video)\/|^application\/(?:pdf|zip|octet-stream)/i;

export const modelEndpoint = (route: Route, protocol: ModelProtocol): Endpoint => ({
  name: route.name,
  error: protocol.error,
  accept(call) {
    const [path] = route.target.split("?", 1);
    const operation = protocol.operationFor(
      call.request.method,
      path,
      new URLSearchParams(route.target.slice(path.length)),
    );
    call.recorder.describe({ operation: operation.name });
    return (bytes) => readCall(call, route, protocol, operation, parseBody(call.request, bytes));
  },
});

function parseBody({ headers }: Request, bytes: Uint8Array): JsonNode | undefined {
  if (bytes.length === 0) return undefined;
  if (NOT_JSON.test(headers.get("content-type") ?? "")) {
    throw new Refusal("unsupported_media", "Weir cannot read uploads. Send the text in a JSON request instead.");
  }
  return parseJson(takeText(bytes));
}

/** The texts that reading cannot wait for. */
async function preloaded(call: CallContext, operation: Operation, body: JsonNode): Promise<ReadingContext["recalled"]> {
  const names = operation.recalls?.(body) ?? [];
  if (names.length === 0 && !operation.preload) return undefined;
  return new Map([...(await recall(call, names)), ...((await operation.preload?.(body)) ?? [])]);
}

async function readCall(
  asked: CallContext,
  route: Route,
  { tokensIn }: ModelProtocol,
  operation: Operation,
  body: JsonNode | undefined,
): Promise<Message> {
  const { request, tenant } = asked;
  const { settings } = tenant.policy;
  asked.recorder.describe({ model: modelName(tenant.policy, route.target, body) });
  const continued = operation.continues?.(body);
  const call =
    continued && !asked.session ? withNames(asked, { session: await sessionBehind(asked, continued) }) : asked;
  const earlierHosts = continued && call.session ? await hostsNamedEarlier(call, call.session) : undefined;
  const context: ReadingContext = {
    cacheScope: `${idOf(tenant.policy)} ${route.name} ${operation.name}`,
    rulesFor: modelReadingRules(settings, route.name),
    recalled: body && (await preloaded(call, operation, body)),
  };
  const sent = forwardedHeaders(request.headers).filter(([name]) => name !== "content-type");
  if (body) sent.push(["content-type", "application/json"]);
  const envelope = readEnvelope(route.target, sent, context);
  const documents = [
    ...(body ? [await withFiles(tenant.id, () => readJson(body, operation.request, context))] : []),
    ...envelope.documents,
  ];
  const additions = continued && operation.history ? { continues: true } : undefined;

  return {
    call,
    disclosures: [{ destination: modelDestination(settings, route.name, operation), documents, additions }],
    insteadOf: (refusal) => body && fixedReply(call, operation, body, refusal),
    write([cleared]) {
      const { texts, decided } = cleared;
      const [target, headers] = texts.slice(-2);
      const outgoing = { method: request.method, target, headers: envelope.headers(headers), body: body && texts[0] };
      const ofRequest = body && operation.asked?.(body);
      const withUrls = Boolean(decided.values?.size || ofRequest?.stored);
      const mentions = body && new Mentions(documents[0].passages, withUrls, earlierHosts);
      const masks = continued || decided.kind !== "passed" ? undefined : masksIn(decided.rewrites);
      const holdsMedia = body && body.source.length > MAX_CHARS_PER_BODY;
      return {
        route,
        outgoing: holdsMedia ? { ...outgoing, body: encodeEdited(body.source, cleared.edits[0]) } : outgoing,
        relay: relayFor(cleared, route, operation, outgoing, {
          allLines: marksAllLines(call, documents[0].passages),
          asked: ofRequest,
          mentions,
          masks,
          tokensIn,
        }),
      };
    },
  };
}

/** The last rung of the ladder: when no form of the call fits the budget, Weir answers in the model's place. */
function fixedReply(call: CallContext, operation: Operation, body: JsonNode, { code }: Refusal): Response | undefined {
  const { fixedReply: text, onExceed } = call.tenant.policy.settings.budget;
  if (code !== "budget_exceeded" || onExceed !== "degrade" || text === undefined) return undefined;
  const canned = operation.canned?.(text, body);
  if (canned === undefined) return undefined;
  return typeof canned === "string"
    ? respondItself(call, canned)
    : respondItself(call, canned.map(serialize).join(""), "text/event-stream");
}
