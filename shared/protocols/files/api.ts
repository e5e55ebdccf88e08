import type { JsonNode } from "../../base/json/node.ts";
import type { Refusal } from "../../base/refusal.ts";
import type { RequestShape } from "../../read/reader.ts";
import { plainPath } from "../routes.ts";

/** A request or a reply inside a line, and the path of the endpoint whose shape it has. */
export interface Inner {
  body: JsonNode;
  path: string;
}

/** The list of requests in the body that creates a batch. */
export interface InlineList {
  /** The keys that lead to it, in each spelling that the provider takes. */
  path: readonly RegExp[];
  /** The JSON that stands before its first item, if nothing else does. */
  opening: string;
}

/** What a route does. An `object` is a file's or batch's description, or a list of them. */
export type FileRouteKind =
  | "object"
  | "form"
  | "inlineBatch"
  | "download"
  | "resumable"
  | "startParts"
  | "addPart"
  | "completeParts"
  | "cancelParts";

export interface FileRoute {
  kind: FileRouteKind;
  /** What stands before the route's own steps, like `/v1`. */
  prefix: string;
  /** The file, batch or upload that the path names, as in `files/ID`. */
  resource: string;
}

/** One provider's files and batches. Like a protocol, it only says where things are. */
export interface FileApi {
  /** Each pattern is tried on `METHOD /path` without its prefix. Its group names the resource. */
  routes: [RegExp, FileRouteKind][];
  inline?: InlineList;
  /** For a JSON body, apart from the requests that it lists. */
  request: RequestShape;
  /** The file that a body has run as a batch. */
  inputOf(body: JsonNode): string | undefined;
  /** The resource that a reply describes. */
  nameOf(object: JsonNode): string | undefined;
  /** Pairs of a file of results and where it came from, in the description of a batch. */
  outputsOf(batch: JsonNode): [output: string, source: string][];
  /** The path that lists the latest batches, where a file of results can be found without them. */
  latestBatches?: string;
  /** What pairs a result with its request. With none, their order does. */
  idOf(line: JsonNode): JsonNode | undefined;
  requestIn(line: JsonNode): Inner | undefined;
  isResult(line: JsonNode): boolean;
  /** Missing if the request failed. */
  replyIn(line: JsonNode): Inner | undefined;
  /** The result of a request that failed. */
  failure(refusal: Refusal, id: string | undefined): object;
}

const PREFIX = /^(?:\/(?:openai|anthropic|api|upload|download|v\d\w*)(?=\/))*/;

export function fileRouteOf({ routes }: FileApi, method: string, sent: string): FileRoute | undefined {
  if (!/files|batch|upload|%/i.test(sent)) return undefined;
  const path = plainPath(sent);
  const [prefix] = PREFIX.exec(path) as RegExpExecArray;
  for (const [pattern, kind] of routes) {
    const match = pattern.exec(`${method} ${path.slice(prefix.length)}`);
    if (match) return { kind, prefix, resource: match[1] ?? "" };
  }
  return undefined;
}

export const objectIn = (node: JsonNode | undefined): JsonNode | undefined =>
  node?.kind === "object" ? node : undefined;
