import { all, list, object, structural } from "../base/json/shape.ts";
import { Refusal } from "../base/refusal.ts";
import type { Reply } from "../reply/reply.ts";
import { unknownOperation } from "./generic.ts";
import type { ModelProtocol, Operation } from "./protocol.ts";

/** The pattern is tried on `METHOD /path`. A function gets the pattern's first group. */
export type RouteTable = [RegExp, Operation | ((id: string, query: URLSearchParams) => Operation)][];

/** Spelled as the upstream would read it, so that an escape or a spare slash does not make a route unknown. */
const plainPath = (path: string): string =>
  path
    .replace(/%([2-7][\da-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replace(/\/+(?=\/|$)/g, "");

export const routesOf =
  (table: RouteTable): ModelProtocol["operationFor"] =>
  (method, path, query) => {
    const call = `${method} ${plainPath(path)}`;
    for (const [pattern, target] of table) {
      const match = pattern.exec(call);
      if (match) return typeof target === "function" ? target(match[1], query) : target;
    }
    return unknownOperation;
  };

/** For a route that hands the client a way to the provider that does not lead through Weir. */
export const bypass = (instead: string) => (): never => {
  throw new Refusal("invalid_request", `This route would send content past Weir unread. ${instead}`);
};

const NAMES = all<Reply>(structural, "id name object type first_id last_id nextPageToken");
const model = object<Reply>(NAMES);

export const models: Operation = {
  ...unknownOperation,
  name: "models",
  reply: object<Reply>({ ...NAMES, data: list(model), models: list(model) }),
};
