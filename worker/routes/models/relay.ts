import { allowsMedia } from "../../../shared/policy/media.ts";
import type { Operation } from "../../../shared/protocols/protocol.ts";
import type { ReplyOptions } from "../../../shared/reply/context.ts";
import type { Cleared } from "../../pipeline/disclose.ts";
import { reserveUntilFinished } from "../../pipeline/finish.ts";
import type { Inspector } from "../../pipeline/hooks.ts";
import type { Route } from "../../pipeline/route.ts";
import type { Delivery } from "../../pipeline/serve.ts";
import type { Outgoing } from "../../pipeline/upstream.ts";
import { holdReply } from "./held-reply.ts";
import { relayReply } from "./reply.ts";
import type { Turn } from "./turn.ts";

export function turnOf({ call, decided }: Cleared, route: Route, operation: Operation, ofRequest: ReplyOptions): Turn {
  const afterReply = call.hooks.flatMap((hooks) => hooks.afterReply?.(call) ?? []);
  const options: ReplyOptions = {
    ...ofRequest,
    ...call.mode.replyOptions(decided),
    budget: decided.summary.remaining,

    media: allowsMedia(call.tenant.policy.settings, route.name),
    googleClient: call.request.headers.get("x-goog-api-client") ?? undefined,
    keepTranscripts: afterReply.length > 0,
  };
  return { call, route, operation, options, afterReply, unsaved: decided.unsaved };
}

export function inspectorsFor({ call, decided }: Cleared, operation: Operation): Inspector[] {
  const isAnswer = (operation.stream || operation.withNote) && !operation.answersWithMedia;
  return isAnswer && call.mode.mayIntervene
    ? call.hooks.flatMap((hooks) => hooks.inspectors?.(call, decided) ?? [])
    : [];
}

/** How a model's reply gets back. Only one that may have to be asked for again keeps the request. */
export function relayFor(
  cleared: Cleared,
  route: Route,
  operation: Operation,
  outgoing: Outgoing,
  ofRequest: ReplyOptions,
): Delivery["relay"] {
  const { call, decided } = cleared;
  const turn = turnOf(cleared, route, operation, ofRequest);
  const inspectors = inspectorsFor(cleared, operation);
  // Unsaved changes list the same values again. A session's values are shared by its calls.
  const valueBytes = (decided.values?.bytes ?? 0) * (decided.unsaved ? 3 : 1);
  if (inspectors.length > 0) reserveUntilFinished(call, valueBytes + 2 * (outgoing.body?.length ?? 0));
  else reserveUntilFinished(call, valueBytes, decided.values);
  // Closures made here would share one scope, and with it the request.
  return inspectors.length > 0 ? holdReply.bind(null, turn, outgoing, inspectors) : relayReply.bind(null, turn);
}
