import { sharedCache } from "../../../shared/base/memory.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { type Base, parseBase } from "../../../shared/policy/base/base.ts";
import type { Env } from "../../platform/env.ts";
import { type Copy, checkedNow, keptFresh } from "../../platform/freshness.ts";
import { readKv } from "../../platform/kv.ts";
import { openWithMaster } from "../../platform/secrets.ts";
import { type BaseRef, baseKey, type PublishedBase } from "./base-store.ts";
import { fleetObject } from "./client.ts";

export type LiveBase = PublishedBase & Copy;

/** As text, as written and as filled in. */
const BYTES_PER_CHAR = 12;
const DEFAULTS_BYTES = 9000;

const live = sharedCache<string, LiveBase>("lookups", ({ text }) => 2 * text.length);
const parsed = sharedCache<string, Base>("lookups", (_, text) => DEFAULTS_BYTES + BYTES_PER_CHAR * text.length, {
  memoMethod(text) {
    const result = parseBase(JSON.parse(text));
    if (result.ok) return result.base;
    throw new Refusal("misconfigured", "The tenant's base policy cannot be read. The operator has to deploy it again.");
  },
});

export const baseIn = (text: string): Base => parsed.memo(text);

/** Puts a base into effect on this isolate, unless it knows a newer one. */
export function adoptBase(base: PublishedBase): LiveBase {
  const known = live.get(base.name);
  if (known && known.revision >= base.revision) return Object.assign(known, checkedNow());
  const entry = { ...base, ...checkedNow() };
  live.set(base.name, entry);
  return entry;
}

/** The base as it is now, from the fleet's object. */
export const fetchBase = async (env: Env, name: string): Promise<LiveBase> =>
  adoptBase(await fleetObject(env).liveBase(name));

async function refresh(env: Env, { name, revision }: BaseRef): Promise<LiveBase> {
  const sealed = await readKv(env, baseKey(name));
  const base = sealed && adoptBase(JSON.parse(openWithMaster(env, "bases", baseKey(name), sealed)));
  return base && base.revision >= revision ? base : fetchBase(env, name);
}

/** The base as this location knows it, though never older than the one that the tenant's policy was checked against. */
export function cachedBase(env: Env, ref: BaseRef): LiveBase | Promise<LiveBase> {
  const known = live.get(ref.name);
  return keptFresh(known && known.revision >= ref.revision ? known : undefined, () => refresh(env, ref));
}
