import { removeChildren } from "../../base/json/edit.ts";
import { parseJson } from "../../base/json/parse.ts";
import { all, list, object, structural } from "../../base/json/shape.ts";
import { applyEdits } from "../../base/text.ts";
import type { Reader, RequestShape } from "../../read/reader.ts";
import { link } from "../constrained.ts";
import { definition, itemsOf, toolResult as payload, prose } from "../shapes.ts";
import { byName, content, contents, messages, meta, otherCopy } from "./content.ts";
import { outputSchema } from "./output-schema.ts";

const OPAQUE = all<Reader>(structural, "nextCursor requestState progressToken requestId taskId elicitationId");
const TASK = all<Reader>(structural, "status createdAt lastUpdatedAt ttl ttlMs pollInterval pollIntervalMs");

const task = object<Reader>({ ...OPAQUE, ...TASK });

const tool = object<Reader>({
  name: structural,
  ...all(definition, "title description inputSchema annotations execution icons"),
  outputSchema,
  _meta: meta,
});

const resource = object<Reader>({
  ...all(structural, "mimeType size"),
  name: prose,
  annotations: definition,
  _meta: meta,
});

/** Where a server sends the user to sign in or to pay. */
const url = link("The link that the server asks the user to open", "Have the server leave that out of it.");
const elicitation = object<Reader>({ ...OPAQUE, mode: structural, message: prose, url });
const elicitations = object<Reader>({ elicitations: list(elicitation) }, (member, reader) =>
  reader.named(member, payload),
);

const error = object<Reader>({
  code: structural,
  message: prose,
  data: (node, reader) => (node.get("elicitations") ? elicitations : payload)(node, reader),
});

/** Of a notification, or of a request for input or a sample. */
const params = object<Reader>({
  ...OPAQUE,
  ...TASK,
  ...all(structural, "level mode progress total maxTokens temperature includeContext"),
  ...all(definition, "requestedSchema tools toolChoice modelPreferences"),
  ...all(prose, "message systemPrompt"),
  messages,
  url,
  data: payload,
  result: (node, reader) => finished(node, reader),
  _meta: meta,
});

const request = object<Reader>({ method: structural, params });

const RESULT = {
  ...OPAQUE,
  ...TASK,
  ...all<Reader>(structural, "resultType cacheScope protocolVersion isError"),
  ...all(definition, "capabilities serverInfo supportedVersions instructions prompts resourceTemplates"),
  ...all(otherCopy, "structuredContent toolResult"),
  content,
  contents,
  messages,
  resources: list(resource),
  inputRequests: byName(request),
  task,
  tasks: list(task),
  _meta: meta,
};

/** The result that a task ended with. */
const finished: RequestShape = object<Reader>(RESULT);

/** Any message of a server, in either revision. A list of tools loses those that may not be called. */
export function toClient(isAllowed: (tool: string) => boolean): RequestShape {
  const tools: RequestShape = (node, reader) => {
    const hidden = new Set(itemsOf(node).filter((item) => !isAllowed(item.get("name")?.string ?? "")));
    if (node.kind !== "array") reader.definition(node);
    for (const item of itemsOf(node)) if (!hidden.has(item)) tool(item, reader);
    for (const edit of removeChildren(node, hidden)) reader.edit(edit);
  };
  const result = object<Reader>({ ...RESULT, tools, result: finished, error });
  return object<Reader>({ ...all(structural, "jsonrpc id method"), params, result, error });
}

/** A result that Weir has changed was changed for one caller, and a shared cache must not give it to another. */
export function keptPrivate(message: string): string {
  const scope = message.includes('"public"') ? parseJson(message).get("result")?.get("cacheScope") : undefined;
  return scope?.string === "public"
    ? applyEdits(message, [{ start: scope.start, end: scope.end, text: '"private"' }])
    : message;
}
