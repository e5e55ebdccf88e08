import type { Handler } from "hono";
import { http } from "../../../shared/protocols/http/http.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { type Endpoint, type Message, serve } from "../../pipeline/serve.ts";
import { arrivalOf, type Bound } from "../arrival.ts";

/** One of Weir's own routes for agent keys. It is authenticated, limited and recorded like any call, as `_weir/{name}`. */
export const agentRoute =
  (name: string, read: (call: CallContext, body: Uint8Array) => Message | Promise<Message>): Handler<Bound> =>
  (context) => {
    const endpoint: Endpoint = {
      name: `_weir/${name}`,
      session: context.req.param("id"),
      error: http.error,
      accept(call) {
        call.recorder.describe({ operation: name });
        return (body) => read(call, body);
      },
    };
    return serve(arrivalOf(context), () => endpoint);
  };
