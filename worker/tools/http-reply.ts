import { embeddedJson } from "../../shared/base/json/parse.ts";
import type { Tool } from "../../shared/policy/tools/tool.ts";
import { type BodyForm, bodyDocument, claimsText, formOf, hasFields } from "../../shared/protocols/http/body.ts";
import { http } from "../../shared/protocols/http/http.ts";
import { textDocument } from "../../shared/read/document.ts";
import { WITHHELD_NOTE } from "../../shared/read/media.ts";
import { textOf } from "../gateway/body.ts";
import type { Exchange } from "../gateway/exchange.ts";
import type { Route, UpstreamCall } from "../gateway/upstream.ts";
import { allowsMedia } from "./boundary.ts";
import { afterCall, Results } from "./results.ts";
import { isStream, relayEvents } from "./tool-stream.ts";

const NO_FIELDS_NOTE = "[Weir withheld this result: the policy keeps only some fields, and it is not JSON.]";
/** An error keeps its wording under a keep-only list, which was written for results. */
const ERROR_FIELDS = ["$.error", "$.errors", "$.message", "$.code", "$.title", "$.detail"];
const CHARSET = /;\s*charset\s*=\s*"?([\w-]+)"?/i;

/** The body as text, or nothing if it is media. */
function decode(bytes: Uint8Array, type: string): string | undefined {
  if (!claimsText(type)) return formOf(type) === "text" || bytes.length === 0 ? textOf(bytes) : undefined;
  let text: string;
  try {
    text = new TextDecoder(CHARSET.exec(type)?.[1] ?? "utf-8").decode(bytes);
  } catch {
    return undefined;
  }
  return text.includes("\0") ? undefined : text;
}

function forErrors(tool: Tool): Tool {
  const { keep } = tool.result;
  return { ...tool, result: { ...tool.result, keep: keep && [...keep, ...ERROR_FIELDS] } };
}

/** Decides a reply that came whole, whatever its status and type. */
export async function wholeReply(
  exchange: Exchange,
  route: Route,
  tool: Tool,
  response: Response,
  bytes: Uint8Array,
): Promise<Response> {
  const { record } = exchange;
  const { ok, status } = response;
  const results = new Results(exchange, route);
  const type = response.headers.get("content-type") ?? "";
  const text = decode(bytes, type);
  // Proxies and frameworks label their plain error pages as JSON.
  const lenient = !ok || record.observed;
  const form: BodyForm = lenient && formOf(type) === "json" && !embeddedJson(text ?? "") ? "text" : formOf(type);
  const lacksFields = ok && tool.result.keep && text && !record.observed && !hasFields(form, text);

  if (text !== undefined && !lacksFields) {
    const { headers, body } = await results.reply(ok ? tool : forErrors(tool), response.headers, (rules) =>
      bodyDocument(form, text, "tool", rules),
    );
    if (CHARSET.test(type)) headers.set("content-type", results.opaque(type).replace(CHARSET, "; charset=utf-8"));
    return exchange.respond(body ? new TextEncoder().encode(body) : null, status, headers);
  }
  const { headers } = await results.reply(tool, response.headers);
  if (record.observed || (!lacksFields && !claimsText(type) && allowsMedia(exchange, route))) {
    record.unscanned = (record.unscanned ?? 0) + 1;
    return exchange.respond(results.media(bytes), status, headers);
  }
  record.withheld = (record.withheld ?? 0) + 1;
  headers.set("content-type", "text/plain; charset=utf-8");
  headers.delete("content-disposition");
  return exchange.respond(lacksFields ? NO_FIELDS_NOTE : WITHHELD_NOTE, status, headers);
}

/** Runs `relay` on the upstream's response. Whatever goes wrong, the call is ended and nothing of it is passed on. */
export async function withResponse(
  call: UpstreamCall,
  relay: (response: Response) => Promise<Response>,
): Promise<Response> {
  try {
    return await relay(await call.response);
  } catch (error) {
    call.cancel();
    throw afterCall(error);
  }
}

export const relayHttp = (exchange: Exchange, route: Route, tool: Tool, call: UpstreamCall): Promise<Response> =>
  withResponse(call, async (response) => {
    if (!isStream(response)) return wholeReply(exchange, route, tool, response, await call.bytes());
    const results = new Results(exchange, route);
    const { headers } = await results.reply(tool, response.headers);
    return relayEvents(exchange, call, { status: response.status, headers }, results, {
      data: ({ data }) => results.text(tool, (rules) => textDocument(data, "tool", rules)),
      fail: (refusal) => [{ event: "error", data: JSON.stringify(http.error(refusal, exchange.record.requestId)) }],
    });
  });
