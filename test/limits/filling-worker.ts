import { cacheBytes, MB, SHARES, sharedCache } from "../../shared/base/memory.ts";
import worker from "../../worker/index.ts";

export * from "../../worker/index.ts";

const ballast = [0, 1].map(() => sharedCache<number, Uint8Array>("lookups", ({ length }) => length));
let next = 0;

/** Weir with two more routes: one says what the caches think they hold, and one fills them to the brim at once. */
export default {
  fetch(request: Request, ...rest: unknown[]) {
    if (request.url.endsWith("/_test/caches")) return Response.json(cacheBytes());
    if (!request.url.endsWith("/_test/fill")) return (worker.fetch as any)(request, ...rest);
    for (let free = SHARES.caches - cacheBytes().held; free >= MB; free -= MB) {
      ballast[++next % 2].set(next, new Uint8Array(MB));
    }
    return new Response();
  },
};
