import { refOf } from "../../../shared/base/crypto.ts";
import { replaceNode } from "../../../shared/base/json/edit.ts";
import { parseJson } from "../../../shared/base/json/parse.ts";
import { opaque } from "../../../shared/base/json/shape.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { applyEdits, byStart } from "../../../shared/base/text.ts";
import { around } from "../../../shared/protocols/files/shapes.ts";
import { modelDestination } from "../../../shared/protocols/model-request.ts";
import { textDocument } from "../../../shared/read/document.ts";
import type { Reader } from "../../../shared/read/reader.ts";
import type { Splitter } from "../../../shared/read/splitters.ts";
import { clearOrThrow } from "../../pipeline/disclose.ts";
import { newRows } from "../../pipeline/sources.ts";
import { requireText } from "../../platform/body.ts";
import { readBody } from "../models/read-body.ts";
import { packOptions, type Row, rowName } from "./row.ts";
import { type Chunks, groupsOf } from "./streams.ts";
import type { Transfer } from "./transfer.ts";

interface Rewritten {
  text: string;
  /** As the provider has it. */
  id: string | undefined;
  row: Row;
}

/** Decides a line as the call that it stands for. */
async function rewriteLine({ place, records }: Transfer, source: string): Promise<Rewritten> {
  const { api, protocol, route } = place;
  const line = parseJson(source);
  const request = api.requestIn(line);
  if (!request)
    throw new Refusal("invalid_request", "It is not a request of a batch. Write every line like the first.");
  const { body } = request;
  const operation = protocol.operationFor("POST", request.path, new URLSearchParams());
  const idNode = api.idOf(line)?.kind === "string" ? api.idOf(line) : undefined;
  const id = idNode?.string;
  const shape = around<Reader>(
    [
      [body, operation.request],
      [idNode, opaque],
    ],
    (member, reader) => reader.unlisted(member),
  );
  const recorded = records.next();
  const read = await readBody(recorded, route, operation, body, { root: line, shape });
  const call = { ...recorded, session: read.session };

  const cleared = await clearOrThrow(call, {
    // No line goes on from another, so there is no history to keep to.
    destination: { ...modelDestination(call.tenant.policy.settings, route.name, operation), history: false },
    documents: [...read.documents, textDocument(id ?? "", "envelope", {})],
    additions: read.additions,
    deferRecord: records.disclosing,
  });
  const { texts, edits, decided } = cleared;
  const values = decided.kind === "passed" && call.session === undefined ? [decided.replyValues] : [];
  const row: Row = {
    ...packOptions(read.optionsAfter(cleared), call.session !== undefined),
    session: call.session,
    values: [...values, ...read.uploadedValues],
    exposure: call.session === undefined ? undefined : decided.exposure,
  };
  if (!idNode || texts[1] === id) return { text: texts[0], id, row };
  // Providers take few characters in an id, so one with a value in it is replaced whole.
  const alias = `weir-${refOf(call.tenant.keys, "line", `${records.batchId} ${id}`)}`;
  const all = [...edits[0], replaceNode(idNode, JSON.stringify(alias))].sort(byStart);
  return { text: applyEdits(source, all), id: alias, row: { ...row, id } };
}

/** Gives the requests of a batch as they may leave, a group at a time. By then its rows and its record are durable. */
export async function* rewriteRequests(
  transfer: Transfer,
  chunks: Chunks,
  splitter: Splitter,
): AsyncGenerator<string[]> {
  const { call, records } = transfer;
  const stash = `batch ${records.batchId}`;
  let index = 0;
  for await (const group of groupsOf(call.tenant.id, chunks, splitter)) {
    const [texts, rows]: [string[], [string, string][]] = [[], []];
    for (const bytes of group) {
      if (call.client.cutOffBy) throw call.client.cutOffBy;
      try {
        const { text, id, row } = await rewriteLine(transfer, requireText(bytes));
        texts.push(text);
        rows.push([rowName(id, index++), JSON.stringify(row)]);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        throw new Refusal(error.code, `Request ${index + 1} of the batch: ${error.message}`, error.headers).because(
          error,
        );
      }
    }
    transfer.rows ??= await newRows(call, stash);
    transfer.link = { kind: "batch", stash };
    const [replaced] = await Promise.all([transfer.rows.put(rows), records.hold()]);
    if (replaced > 0) {
      throw new Refusal("invalid_request", `Two of the first ${index} requests have the same id. Give each its own.`);
    }
    yield texts;
  }
}
