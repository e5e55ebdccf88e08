import type { JsonNode } from "../../../shared/base/json/node.ts";
import { parseJson } from "../../../shared/base/json/parse.ts";
import { MAX_CHARS_PER_BODY } from "../../../shared/base/limits.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { masksIn, idOf as placeholderId } from "../../../shared/decide/placeholders/placeholder.ts";
import { TEXT_FRAMING } from "../../../shared/protocols/framing.ts";
import { modelDestination, modelReadingRules } from "../../../shared/protocols/model-request.ts";
import { isNameInPath } from "../../../shared/protocols/path-names.ts";
import type { ModelProtocol, Opened, Operation } from "../../../shared/protocols/protocol.ts";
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
import { SIGNATURE_HEADER } from "../../pipeline/sigv4.ts";
import { takeText } from "../../platform/body.ts";
import { modelName } from "./model-name.ts";
import { hostsNamedEarlier } from "./named-hosts.ts";
import { recall, sessionBehind, sessionOfCache } from "./pending-writes.ts";
import { relayFor } from "./relay.ts";

const NOT_JSON = /^(?:multipart|image|audio|video)\/|^application\/(?:pdf|zip|octet-stream)/i;

export const modelEndpoint = (route: Route, protocol: ModelProtocol): Endpoint => ({
  name: route.name,
  error: protocol.error,
  errorHeaders: protocol.errorHeaders,
  accept(call) {
    const [path] = route.target.split("?", 1);
    const operation = protocol.operationFor(
      call.request.method,
      path,
      new URLSearchParams(route.target.slice(path.length)),
    );
    call.recorder.describe({ operation: operation.name });
    return (bytes) => {
      const body = parseBody(call.request, bytes);
      const opened = body && operation.open?.(body);
      if (opened) call.recorder.describe({ operation: opened.operation.name });
      return readCall(call, route, protocol, opened ?? { operation, body });
    };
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
  return names.length === 0 ? undefined : recall(call, names);
}

async function readCall(
  asked: CallContext,
  route: Route,
  { tokensIn }: ModelProtocol,
  { operation, body, close }: Omit<Opened, "body"> & { body?: JsonNode },
): Promise<Message> {
  const { request, tenant } = asked;
  const { settings } = tenant.policy;
  asked.recorder.describe({ model: modelName(tenant.policy, route.target, body) });
  const [stored, cache] = [operation.continues?.(body), operation.drawsOn?.(body)];
  const continued = stored ?? cache;
  const session = continued && !asked.session && (await (stored ? sessionBehind : sessionOfCache)(asked, continued));
  const call = session ? withNames(asked, { session }) : asked;
  const earlierHosts = continued && call.session ? await hostsNamedEarlier(call, call.session) : undefined;
  const context: ReadingContext = {
    cacheScope: `${idOf(tenant.policy)} ${route.name} ${operation.name}`,
    rulesFor: modelReadingRules(settings, route.name),
    recalled: body && (await preloaded(call, operation, body)),
    stableId: (value) => placeholderId(tenant.keys, `users of ${route.name}`, "id", value, 0),
  };
  const sent = forwardedHeaders(request.headers).filter(
    ([name]) => name !== "content-type" && !SIGNATURE_HEADER.test(name),
  );
  if (body) sent.push(["content-type", "application/json"]);
  const envelope = readEnvelope(route.target, sent, context, isNameInPath);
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
      if (body && operation.speaks?.(body) && texts[0] !== body.source) throw cannotSpeak();
      const json = body && (close?.(texts[0]) ?? texts[0]);
      const outgoing = { method: request.method, target, headers: envelope.headers(headers), body: json };
      const ofRequest = body && operation.asked?.(body);
      const withUrls = Boolean(decided.values?.size || ofRequest?.stored);
      const mentions = body && new Mentions(documents[0].passages, withUrls, earlierHosts);
      const masks = continued || decided.kind !== "passed" ? undefined : masksIn(decided.rewrites);
      const holdsMedia = body && !close && body.source.length > MAX_CHARS_PER_BODY;
      return {
        route,
        outgoing: holdsMedia ? { ...outgoing, body: encodeEdited(body.source, cleared.edits[0]) } : outgoing,
        relay: relayFor(cleared, route, operation, outgoing, {
          allLines: marksAllLines(call, documents[0].passages),
          asked: ofRequest,
          mentions,
          masks,
          tokensIn: operation.tokensIn ?? tokensIn,
        }),
      };
    },
  };
}

const cannotSpeak = (): Refusal =>
  new Refusal(
    "blocked",
    'The text holds something that the policy hides, and its placeholder would be read aloud. Leave it out, or set its type to "allow" on this upstream.',
  );

/** The last rung of the ladder: when no form of the call fits the budget, Weir answers in the model's place. */
function fixedReply(call: CallContext, operation: Operation, body: JsonNode, { code }: Refusal): Response | undefined {
  const { fixedReply: text, onExceed } = call.tenant.policy.settings.budget;
  if (code !== "budget_exceeded" || onExceed !== "degrade" || text === undefined) return undefined;
  const canned = operation.canned?.(text, body);
  if (canned === undefined) return undefined;
  if (typeof canned === "string") return respondItself(call, canned);
  const { encode, mediaType } = operation.framing ?? TEXT_FRAMING;
  return respondItself(call, encode(canned.map(serialize).join("")), mediaType);
}
