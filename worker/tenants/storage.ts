import { Refusal } from "../../shared/base/refusal.ts";
import type { Env } from "../env.ts";
import type { Answer } from "./answer.ts";
import type { TenantObject } from "./tenant-object.ts";

/** The shortest that KV allows. */
const KV_CACHE_SECONDS = 30;

/** Turns a fault of KV or of an object into a 503. */
export async function fromStorage<T>(pending: Promise<T>): Promise<T> {
  try {
    return await pending;
  } catch {
    console.error("weir: a call to storage failed");
    throw new Refusal("unavailable", "Weir's storage did not answer. Try again shortly.", { "retry-after": "1" });
  }
}

export async function readKv(env: Env, key: string): Promise<Uint8Array | undefined> {
  const bytes = await fromStorage(env.POLICIES.get(key, { type: "arrayBuffer", cacheTtl: KV_CACHE_SECONDS }));
  return bytes ? new Uint8Array(bytes) : undefined;
}

export const tenantObject = (env: Env, id: string): DurableObjectStub<TenantObject> => env.TENANTS.getByName(id);

export async function unwrap<T>(pending: Promise<Answer<T>>): Promise<T> {
  const answer = await fromStorage(pending);
  if ("refusal" in answer) throw Refusal.from(answer.refusal);
  return answer.value;
}
