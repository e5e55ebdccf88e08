import type { Operation } from "../../../shared/protocols/protocol.ts";
import type { ReplyContext, ReplyOptions } from "../../../shared/reply/context.ts";
import type { CallContext } from "../../pipeline/context.ts";
import type { Unsaved } from "../../pipeline/decide.ts";
import type { Watcher } from "../../pipeline/hooks.ts";
import type { Route } from "../../pipeline/route.ts";

/** A call to a model that has left, and what its reply needs of it. */
export interface Turn {
  call: CallContext;
  route: Route;
  operation: Operation;
  options: ReplyOptions;
  watcher?: Watcher;
  unsaved?: Unsaved;
  afterReply: ((reply: ReplyContext) => Promise<void>)[];
}
