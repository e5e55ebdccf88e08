import type { Context, Handler } from "hono";
import type { JsonNode } from "../../shared/base/json/node.ts";
import { parseJson } from "../../shared/base/json/parse.ts";
import { Refusal } from "../../shared/base/refusal.ts";
import { http } from "../../shared/protocols/http/http.ts";
import type { Env } from "../env.ts";
import { requireText, withBody } from "../gateway/body.ts";
import type { Exchange } from "../gateway/exchange.ts";
import { admit, serveAgent } from "../gateway/serve.ts";

type Bound = { Bindings: Env };

/** One of Weir's own routes for agent keys. It is authenticated, limited and recorded like any call, as `_weir/{name}`. */
export const agentRoute =
  (name: string, handle: (exchange: Exchange, context: Context<Bound>) => Promise<Response>): Handler<Bound> =>
  (context) =>
    serveAgent(context.req.raw, context.env, context.executionCtx, async ({ exchange, speak }) => {
      speak(http);
      exchange.record.upstream = `_weir/${name}`;
      exchange.record.operation = name;
      await admit(exchange);
      return handle(exchange, context);
    });

/** Hands `work` a body that holds `value` and no members but these `others`, and answers with the JSON that it returns. */
export function withValue(
  exchange: Exchange,
  others: string[],
  work: (value: JsonNode, body: JsonNode) => Promise<string>,
): Promise<Response> {
  return withBody(exchange.request, async (bytes) => {
    const body = parseJson(requireText(bytes));
    const value = body.get("value");
    const members = ["value", ...others];
    if (!value || body.children.some(({ key }) => !members.includes(key as string))) {
      const rest = others.length > 0 ? `, and no other members but ${others.join(", ")}` : ", and nothing else";
      throw new Refusal("invalid_request", `Send a JSON object with "value", a text or any JSON value${rest}.`);
    }
    const json = await work(parseJson(value.raw), body);
    return exchange.respond(`{"value":${json}}`, 200, new Headers({ "content-type": "application/json" }));
  });
}
