import { refOf } from "../../../shared/base/crypto.ts";
import { replaceNode } from "../../../shared/base/json/edit.ts";
import type { JsonNode } from "../../../shared/base/json/node.ts";
import { parseJson } from "../../../shared/base/json/parse.ts";
import { opaque } from "../../../shared/base/json/shape.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { applyEdits, byStart } from "../../../shared/base/text.ts";
import { around } from "../../../shared/protocols/files/shapes.ts";
import type { Operation } from "../../../shared/protocols/protocol.ts";
import { type Document, textDocument } from "../../../shared/read/document.ts";
import type { Reader } from "../../../shared/read/reader.ts";
import type { Cleared } from "../../pipeline/disclose.ts";
import { packOptions } from "../models/packed-options.ts";
import { type ReadBody, readBody } from "../models/read-body.ts";
import type { Row } from "./row.ts";
import type { Transfer } from "./transfer.ts";

/** A request of a batch, read as the call that it stands for. */
export interface Line extends ReadBody {
  /** Counted from 0. */
  index: number;
  source: string;
  operation: Operation;
  idNode: JsonNode | undefined;
  documents: [line: Document, id: Document];
}

export interface Rewritten {
  text: string;
  /** As the provider has it. */
  id: string | undefined;
  row: Row;
}

export async function readLine({ call, place }: Transfer, source: string, index: number): Promise<Line> {
  const { api, protocol, route } = place;
  const root = parseJson(source);
  const request = api.requestIn(root);
  if (!request)
    throw new Refusal("invalid_request", "It is not a request of a batch. Write every line like the first.");
  const operation = protocol.operationFor("POST", request.path, new URLSearchParams());
  const idNode = api.idOf(root)?.kind === "string" ? api.idOf(root) : undefined;
  const shape = around<Reader>(
    [
      [request.body, operation.request],
      [idNode, opaque],
    ],
    (member, reader) => reader.unlisted(member),
  );
  const read = await readBody(call, route, operation, request.body, { root, shape });
  const id = textDocument(idNode?.string ?? "", "envelope", {});
  return { ...read, index, source, operation, idNode, documents: [read.documents[0], id] };
}

/** `cleared` has the texts and edits of this line alone. */
export function writeLine({ records }: Transfer, line: Line, cleared: Cleared): Rewritten {
  const { call, texts, edits, decided } = cleared;
  const { session } = call;
  const values = decided.kind === "passed" && session === undefined ? [decided.replyValues] : [];
  const row: Row = {
    // Only in a session can a later call go on from a stored result.
    ...packOptions(line.optionsAfter(cleared), session !== undefined),
    session,
    values: [...values, ...line.uploadedValues],
    exposure: decided.exposure,
  };
  const id = line.idNode?.string;
  if (!line.idNode || texts[1] === id) return { text: texts[0], id, row };
  // Providers take few characters in an id, so one with a value in it is replaced whole.
  const alias = `weir-${refOf(call.tenant.keys, "line", `${records.batchId} ${id}`)}`;
  const all = [...edits[0], replaceNode(line.idNode, JSON.stringify(alias))].sort(byStart);
  return { text: applyEdits(line.source, all), id: alias, row: { ...row, id } };
}
