import { allowsMedia } from "../../../shared/policy/media.ts";
import type { Operation } from "../../../shared/protocols/protocol.ts";
import type { ReplyOptions } from "../../../shared/reply/context.ts";
import type { Cleared } from "../../pipeline/disclose.ts";
import { reserveUntilFinished } from "../../pipeline/finish.ts";
import type { Inspector } from "../../pipeline/hooks.ts";
import type { Route } from "../../pipeline/route.ts";
import type { Delivery } from "../../pipeline/serve.ts";
import type { Outgoing } from "../../pipeline/upstream.ts";
import { notingStore } from "./file-stores.ts";
import { holdReply } from "./held-reply.ts";
import { relayReply } from "./reply.ts";
import type { Turn } from "./turn.ts";
import { watchReply } from "./watched-reply.ts";

const mayInspect = ({ mode }: Cleared["call"], { answersWithMedia }: Operation): boolean =>
  !answersWithMedia && mode.mayIntervene;

const answersInWords = ({ stream, withNote, writes }: Operation): boolean => Boolean(stream ?? withNote ?? writes);

/** A route for images has a stream too, but a model's words only beside the picture. */
const answersInData = (operation: Operation): boolean => !answersInWords(operation) || operation.takesForm === true;

export function turnOf({ call, decided }: Cleared, route: Route, operation: Operation, ofRequest: ReplyOptions): Turn {
  const afterReply = call.hooks.flatMap((hooks) => hooks.afterReply?.(call) ?? []);
  const [watcher] = mayInspect(call, operation)
    ? call.hooks.flatMap((hooks) => hooks.watcher?.(call, decided, answersInData(operation)) ?? [])
    : [];
  const options: ReplyOptions = {
    ...ofRequest,
    ...call.mode.replyOptions(decided),
    budget: decided.summary.remaining,

    media: allowsMedia(call.tenant.policy.settings, route.name),
    googleClient: call.request.headers.get("x-goog-api-client") ?? undefined,
    keepTranscripts: afterReply.length > 0 || watcher !== undefined,
    spotQuotations: watcher?.spotQuotations,
  };
  return { call, route, operation, options, afterReply, watcher, unsaved: decided.unsaved };
}

export function inspectorsFor({ call, decided }: Cleared, operation: Operation): Inspector[] {
  return mayInspect(call, operation) && answersInWords(operation)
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
  const { watcher } = turn;
  // Unsaved changes list the same values again. A session's values are shared by its calls.
  const valueBytes = (decided.values?.bytes ?? 0) * (decided.unsaved ? 3 : 1) + (ofRequest.shown?.bytes ?? 0);
  if (inspectors.length > 0 || watcher) reserveUntilFinished(call, valueBytes + 2 * (outgoing.body?.length ?? 0));
  else reserveUntilFinished(call, valueBytes, decided.values);
  // Closures made here would share one scope, and with it the request.
  let relay: Delivery["relay"];
  if (inspectors.length > 0 || watcher?.holds === "all") relay = holdReply.bind(null, turn, outgoing, inspectors);
  else relay = watcher ? watchReply.bind(null, turn, outgoing, watcher) : relayReply.bind(null, turn);
  return operation.name === "other" ? notingStore(call, route, outgoing, relay) : relay;
}
