import type { JsonNode } from "../../../shared/base/json/node.ts";
import { parseJson } from "../../../shared/base/json/parse.ts";
import { MAX_CHARS_PER_BODY } from "../../../shared/base/limits.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { TEXT_FRAMING } from "../../../shared/protocols/framing.ts";
import { modelDestination } from "../../../shared/protocols/model-request.ts";
import { isNameInPath } from "../../../shared/protocols/path-names.ts";
import type { ModelProtocol, Opened, Operation } from "../../../shared/protocols/protocol.ts";
import { encodeEdited } from "../../../shared/read/encode.ts";
import { serialize } from "../../../shared/reply/event-stream.ts";
import { type CallContext, withNames } from "../../pipeline/context.ts";
import { forwardedHeaders, readEnvelope } from "../../pipeline/envelope.ts";
import { respondItself } from "../../pipeline/finish.ts";
import { marksAllLines } from "../../pipeline/forks.ts";
import type { Route } from "../../pipeline/route.ts";
import type { Endpoint, Message } from "../../pipeline/serve.ts";
import { SIGNATURE_HEADER } from "../../pipeline/sigv4.ts";
import { takeText } from "../../platform/body.ts";
import { openForm } from "./form.ts";
import { modelName } from "./model-name.ts";
import { readBody, readingContextOf } from "./read-body.ts";
import { relayFor } from "./relay.ts";
import { withValues } from "./uploaded-files.ts";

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
    return async (bytes) => {
      const type = call.request.headers.get("content-type") ?? "";
      const isForm = operation.takesForm && /^multipart\//i.test(type);
      const opened = isForm ? await openForm(call, route, operation, bytes) : openJson(operation, type, bytes);
      call.recorder.describe({ operation: opened.operation.name });
      return readCall(call, route, protocol, opened);
    };
  },
});

type MaybeOpened = Omit<Opened, "body"> & { body?: JsonNode };

function openJson(operation: Operation, type: string, bytes: Uint8Array): MaybeOpened {
  if (bytes.length === 0) return { operation };
  // AWS's SDK calls a model's JSON an octet stream unless it is told otherwise.
  if (NOT_JSON.test(type) && !operation.open) {
    throw new Refusal(
      "unsupported_media",
      "Weir reads an upload only at the provider's route for files. Send this request as JSON.",
    );
  }
  const body = parseJson(takeText(bytes));
  return operation.open?.(body) ?? { operation, body };
}

async function readCall(
  asked: CallContext,
  route: Route,
  { tokensIn }: ModelProtocol,
  { operation, body, close, mediaType = "application/json" }: MaybeOpened,
): Promise<Message> {
  const { request, tenant } = asked;
  const { settings } = tenant.policy;
  asked.recorder.describe({ model: modelName(tenant.policy, route.target, body) });
  const read = await readBody(asked, route, operation, body);
  const { session, additions } = read;
  const call = session === asked.session ? asked : withNames(asked, { session });
  const sent = forwardedHeaders(request.headers).filter(
    ([name]) => name !== "content-type" && !SIGNATURE_HEADER.test(name),
  );
  if (body) sent.push(["content-type", mediaType]);
  const envelope = readEnvelope(route.target, sent, readingContextOf(call, route, operation), isNameInPath);
  const documents = [...read.documents, ...envelope.documents];

  return {
    call,
    disclosures: [{ destination: modelDestination(settings, route.name, operation), documents, additions }],
    insteadOf: (refusal) => body && fixedReply(call, operation, body, refusal),
    write([cleared]) {
      const { texts } = cleared;
      const [target, headers] = texts.slice(-2);
      const options = read.optionsAfter(cleared);
      const content = body && (close?.(texts[0]) ?? texts[0]);
      const outgoing = { method: request.method, target, headers: envelope.headers(headers), body: content };
      const holdsMedia = body && !close && body.source.length > MAX_CHARS_PER_BODY;
      return {
        route,
        outgoing: holdsMedia ? { ...outgoing, body: encodeEdited(body.source, cleared.edits[0]) } : outgoing,
        relay: relayFor(withValues(cleared, read.uploadedValues), route, operation, outgoing, {
          allLines: marksAllLines(call, documents[0].passages),
          ...options,
          tokensIn: operation.tokensIn ?? tokensIn,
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
  if (typeof canned === "string") return respondItself(call, canned);
  const { encode, mediaType } = operation.framing ?? TEXT_FRAMING;
  return respondItself(call, encode(canned.map(serialize).join("")), mediaType);
}
