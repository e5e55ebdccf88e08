import { all, list, object, structural } from "../../base/json/shape.ts";
import type { Reply, ReplyShape } from "../../reply/reply.ts";
import { unknownOperation } from "../generic.ts";
import type { Operation } from "../protocol.ts";
import { generateRequest, generateSchemas, thoughtsToRecall } from "./request.ts";

/** A cache is named `cachedContents/ID`, on Vertex after its project, which may be given by name or by number. */
export const cacheNamed = (name: string | undefined): string | undefined =>
  name ? `cache ${name.slice(name.lastIndexOf("/") + 1)}` : undefined;

const FIELDS = all<Reply>(structural, "name model createTime updateTime expireTime nextPageToken");
const cache = object<Reply>(FIELDS);

const created: ReplyShape = (node, reply) => {
  const id = cacheNamed(node.get("name")?.string);
  if (id) reply.context.pendingWrites.push({ kind: "link", id, shared: true });
  cache(node, reply);
};

export const newCache: Operation = {
  name: "caches",
  history: true,
  request: generateRequest,
  reply: created,
  recalls: thoughtsToRecall,
  asked: (body) => ({ ...generateSchemas(body), cached: true }),
};

/** Lists, reads or prolongs. */
export const caches = (id: string | undefined): Operation => ({
  ...unknownOperation,
  reply: object<Reply>({ ...FIELDS, cachedContents: list(cache) }),
  name: "caches",
  drawsOn: () => cacheNamed(id),
});
