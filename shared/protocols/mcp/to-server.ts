import { all, object, structural } from "../../base/json/shape.ts";
import type { Reader, RequestShape } from "../../read/reader.ts";
import { definition, toolResult as payload, prose } from "../shapes.ts";
import { byName, content, meta } from "./content.ts";

/** The name of a method, tool or prompt. One that could be something else is read like any text. */
const identifier: RequestShape = (node, reader) => {
  if (!/^[A-Za-z_][\w./-]{0,127}$/.test(node.string ?? "")) reader.prose(node);
};

const OPAQUE = all<Reader>(structural, "cursor requestState progressToken requestId taskId elicitationId");

const filledForm = object<Reader>({ action: structural, content: payload, _meta: meta });
const sample = object<Reader>({ ...all(structural, "role model stopReason"), content, _meta: meta });

/** The client's answer to a request for input, a sample or its roots. */
const answer: RequestShape = (node, reader) => (node.get("action") ? filledForm : sample)(node, reader);

const params = object<Reader>({
  ...OPAQUE,
  ...all(structural, "protocolVersion level progress total"),
  ...all(definition, "clientInfo capabilities"),
  name: identifier,
  arguments: payload,
  ref: object({ type: structural, name: identifier }),
  argument: object({ name: identifier, value: prose }),
  context: object({ arguments: payload }),
  inputResponses: byName(answer),
  _meta: meta,
});

/** Any message of a client, in either revision. */
export const toServer: RequestShape = object<Reader>({
  ...all(structural, "jsonrpc id"),
  method: identifier,
  params,
  result: answer,
  error: object({ code: structural, message: prose, data: payload }),
});
