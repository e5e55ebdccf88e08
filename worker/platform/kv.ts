import type { Env } from "./env.ts";
import { fromStorage } from "./failures.ts";

/** The shortest that KV allows. */
const KV_CACHE_SECONDS = 30;
/** KV takes one write a second to a key. */
export const PUBLISH_RETRY_MS = 1100;

export async function readKv(env: Env, key: string): Promise<Uint8Array | undefined> {
  const bytes = await fromStorage(() => env.POLICIES.get(key, { type: "arrayBuffer", cacheTtl: KV_CACHE_SECONDS }));
  return bytes ? new Uint8Array(bytes) : undefined;
}

export async function* listKv<Metadata>(env: Env, prefix: string): AsyncGenerator<KVNamespaceListKey<Metadata>> {
  for (let cursor: string | undefined; ; ) {
    const page = await fromStorage(() => env.POLICIES.list<Metadata>({ prefix, cursor }));
    yield* page.keys;
    if (page.list_complete) return;
    cursor = page.cursor;
  }
}
