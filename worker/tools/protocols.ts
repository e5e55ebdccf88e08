import type { ProtocolName } from "../../shared/policy/upstream-schema.ts";
import { http } from "../../shared/protocols/http/http.ts";
import type { Wire } from "../../shared/protocols/protocol.ts";
import type { Exchange } from "../gateway/exchange.ts";
import type { Served } from "../gateway/serve.ts";
import type { Route } from "../gateway/upstream.ts";
import { callHttp } from "./http-call.ts";

export interface ToolProtocol extends Wire {
  call(exchange: Exchange, route: Route, speak: Served["speak"]): Promise<Response>;
}

export const TOOL_PROTOCOLS: Partial<Record<ProtocolName, ToolProtocol>> = {
  http: { ...http, call: callHttp },
};
