import { embeddedJson } from "../../../shared/base/json/parse.ts";
import { isMedia, noteOf } from "../../../shared/documents/causes.ts";
import { CHARSET, declaringUtf8 } from "../../../shared/documents/plain.ts";
import { allowsMedia } from "../../../shared/policy/media.ts";
import type { Tool } from "../../../shared/policy/tools/tool.ts";
import { type BodyForm, bodyDocument, formOf, hasFields } from "../../../shared/protocols/http/body.ts";
import { http } from "../../../shared/protocols/http/http.ts";
import { fileDocument, textDocument } from "../../../shared/read/document.ts";
import { readFile } from "../../../shared/read/files.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { respond } from "../../pipeline/finish.ts";
import type { Route } from "../../pipeline/route.ts";
import type { UpstreamCall } from "../../pipeline/upstream.ts";
import type { Read } from "./boundary.ts";
import { afterCall, ToolResults } from "./results.ts";
import { isStream, relayEvents } from "./tool-stream.ts";

const NO_FIELDS_NOTE = "[Weir withheld this result: the policy keeps only some fields, and it is not JSON.]";
/** An error keeps its wording under a keep-only list, which was written for results. */
const ERROR_FIELDS = ["$.error", "$.errors", "$.message", "$.code", "$.title", "$.detail"];

function forErrors(tool: Tool): Tool {
  const { keep } = tool.result;
  return { ...tool, result: { ...tool.result, keep: keep && [...keep, ...ERROR_FIELDS] } };
}

/** Decides a reply that came whole, whatever its status and type. */
export async function wholeReply(
  call: CallContext,
  route: Route,
  tool: Tool,
  response: Response,
  bytes: Uint8Array,
): Promise<Response> {
  const { ok, status } = response;
  const results = new ToolResults(call, route);
  const type = response.headers.get("content-type") ?? "";
  const content = await readFile(call.tenant.id, { bytes, type }, "show");
  const text = content.kind === "text" ? content.text.replace(/^\ufeff/, "") : undefined;
  // Proxies and frameworks label their plain error pages as JSON.
  const lenient = !ok || !call.mode.isStrict;
  const form: BodyForm = lenient && formOf(type) === "json" && !embeddedJson(text ?? "") ? "text" : formOf(type);
  const isFieldless = content.kind === "document" || (text && !hasFields(form, text));
  const lacksFields = ok && tool.result.keep && call.mode.isStrict && isFieldless;

  if (text !== undefined && !lacksFields) {
    // A page's links are for people.
    const source = /html/i.test(type) ? text : results.linked(text);
    const { headers, body } = await results.reply(ok ? tool : forErrors(tool), response.headers, (rules) =>
      bodyDocument(form, source, "tool", rules),
    );
    if (CHARSET.test(type)) headers.set("content-type", results.opaque(type).replace(CHARSET, "; charset=utf-8"));
    else if (content.kind === "text" && content.transcoded) {
      headers.set("content-type", `${results.opaque(type) || "text/plain"}; charset=utf-8`);
    }
    return respond(call, body ? new TextEncoder().encode(declaringUtf8(body)) : null, status, headers);
  }
  const read: Read | undefined =
    content.kind === "document" && !lacksFields ? (rules) => fileDocument(content, "tool", rules) : undefined;
  const { headers, body } = await results.reply(tool, response.headers, read);
  const cause = content.kind === "unreadable" ? content.cause : "fields";
  const mayPass = cause !== "fields" && isMedia(cause) && allowsMedia(call.tenant.policy.settings, route.name);
  if (!call.mode.isStrict || mayPass) {
    if (!read) call.recorder.count("unscanned");
    return respond(call, results.media(bytes), status, headers);
  }
  headers.set("content-type", "text/plain; charset=utf-8");
  headers.delete("content-disposition");
  if (read) return respond(call, body as string, status, headers);
  call.recorder.withheld(cause);
  return respond(call, cause === "fields" ? NO_FIELDS_NOTE : noteOf(cause), status, headers);
}

/** Runs `relay` on the upstream's response. Whatever goes wrong, the call is ended and nothing of it is passed on. */
export async function withResponse(
  upstream: UpstreamCall,
  relay: (response: Response) => Promise<Response>,
): Promise<Response> {
  try {
    return await relay(await upstream.response);
  } catch (error) {
    upstream.cancel();
    throw afterCall(error);
  }
}

export const relayHttp = (call: CallContext, route: Route, tool: Tool, upstream: UpstreamCall): Promise<Response> =>
  withResponse(upstream, async (response) => {
    if (!isStream(response)) return upstream.withBody((bytes) => wholeReply(call, route, tool, response, bytes));
    const results = new ToolResults(call, route);
    const { headers } = await results.reply(tool, response.headers);
    return relayEvents(call, upstream, { status: response.status, headers }, results, {
      data: ({ data }) => results.text(tool, (rules) => textDocument(results.linked(data), "tool", rules)),
      fail: (refusal) => [{ event: "error", data: JSON.stringify(http.error(refusal, call.requestId)) }],
    });
  });
