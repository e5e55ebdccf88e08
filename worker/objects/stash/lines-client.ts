import { sharedCache } from "../../../shared/base/memory.ts";
import type { Env } from "../../platform/env.ts";
import { stashObject } from "./client.ts";
import type { StoredLine } from "./line-table.ts";
import { EMPTY_FOR_MS } from "./stash-object.ts";

const BYTES_PER_STASH = 150;

/** Until when a stash is known to be empty. It is 0 once this isolate has written to it. */
const emptyUntil = sharedCache<string, number>("lookups", () => BYTES_PER_STASH);
let isolateId: string | undefined;

function thisIsolate(): string {
  isolateId ??= crypto.randomUUID();
  return isolateId;
}

export const hasNoLines = (stash: string): boolean => Date.now() < (emptyUntil.get(stash) ?? 0);

export function addLines(env: Env, stash: string, lines: StoredLine[], expiresAt: number): Promise<void> {
  emptyUntil.set(stash, 0);
  return stashObject(env, stash).addLines(lines, expiresAt, thisIsolate());
}

export async function findLines(env: Env, stash: string, buckets: number[]): Promise<StoredLine[]> {
  const askedAt = Date.now();
  const found = await stashObject(env, stash).findLines(buckets, thisIsolate());
  if (found !== "empty") return found;
  if (emptyUntil.get(stash) !== 0) emptyUntil.set(stash, askedAt + EMPTY_FOR_MS);
  return [];
}
