import { Refusal } from "../../../shared/base/refusal.ts";
import { type FileRouteKind, fileRouteOf } from "../../../shared/protocols/files/api.ts";
import { FILE_APIS } from "../../../shared/protocols/files/apis.ts";
import type { ModelProtocol } from "../../../shared/protocols/protocol.ts";
import { type CallContext, later } from "../../pipeline/context.ts";
import type { Route } from "../../pipeline/route.ts";
import type { Endpoint } from "../../pipeline/serve.ts";
import { discardBody } from "../../platform/body.ts";
import { asRefusal } from "../../platform/failures.ts";
import { callFileApi, createInline } from "./create.ts";
import { download } from "./download.ts";
import { uploadForm } from "./form.ts";
import { addPart, cancelParts, completeParts, startParts } from "./parts.ts";
import { uploadResumable } from "./resumable.ts";
import { type Place, Transfer } from "./transfer.ts";

const HANDLERS: Record<FileRouteKind, [operation: string, (transfer: Transfer) => Promise<Response>]> = {
  object: ["files", callFileApi],
  download: ["download", download],
  inlineBatch: ["batch", createInline],
  form: ["upload", uploadForm],
  resumable: ["upload", uploadResumable],
  startParts: ["upload", startParts],
  addPart: ["upload", addPart],
  completeParts: ["upload", completeParts],
  cancelParts: ["upload", cancelParts],
};

async function respond(call: CallContext, place: Place): Promise<Response> {
  const transfer = await Transfer.open(call, place);
  try {
    const response = await HANDLERS[place.kind][1](transfer);
    transfer.records.end();
    if (!response.ok) await discardBody(call.request);
    return response;
  } catch (error) {
    const refusal = asRefusal(error);
    transfer.records.end(refusal);
    if (transfer.rows) later(call, transfer.rows.erase());
    throw refusal;
  }
}

/** The endpoint for a route of the provider's files or batches, if this is one. */
export function filesEndpoint(method: string, route: Route, protocol: ModelProtocol): Endpoint | undefined {
  const api = FILE_APIS[route.upstream.protocol];
  const [path] = route.target.split("?", 1);
  const found = api && fileRouteOf(api, method, path);
  if (!found) return undefined;
  // The query of a resumable upload is Weir's own.
  const place = { ...found, api, protocol, route: found.kind === "resumable" ? { ...route, target: path } : route };
  return {
    name: route.name,
    error: protocol.error,
    accept(call) {
      call.recorder.describe({ operation: HANDLERS[found.kind][0] });
      if (call.dryRun) {
        throw new Refusal("invalid_request", "Files and batches have no dry run. Try one request at its own endpoint.");
      }
      return { respond: () => respond(call, place) };
    },
  };
}
