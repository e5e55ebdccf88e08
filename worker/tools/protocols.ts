import type { ProtocolName } from "../../shared/policy/upstream-schema.ts";
import { http } from "../../shared/protocols/http/http.ts";
import { mcp } from "../../shared/protocols/mcp/mcp.ts";
import type { Protocol } from "../../shared/protocols/protocol.ts";
import type { Exchange } from "../gateway/exchange.ts";
import type { Served } from "../gateway/serve.ts";
import type { Route } from "../gateway/upstream.ts";
import { callHttp } from "./http-call.ts";
import { callMcp } from "./mcp-call.ts";

export interface ToolProtocol extends Protocol {
  call(exchange: Exchange, route: Route, speak: Served["speak"]): Promise<Response>;
}

export const TOOL_PROTOCOLS: Partial<Record<ProtocolName, ToolProtocol>> = {
  http: { ...http, call: callHttp },
  mcp: { ...mcp, call: callMcp },
};
