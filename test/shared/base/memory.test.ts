import { expect, test } from "vitest";
import {
  CACHE_SHARES,
  cacheBytes,
  ISOLATE_BUDGET_BYTES,
  limitCaches,
  MB,
  SHARES,
  sharedCache,
} from "../../../shared/base/memory.ts";

const total = (shares: object): number => Object.values(shares).reduce((sum, bytes) => sum + bytes, 0);

test("the shares add up", () => {
  expect(total(SHARES)).toBeLessThanOrEqual(ISOLATE_BUDGET_BYTES);
  expect(total(CACHE_SHARES)).toBeLessThanOrEqual(SHARES.caches);
});

test("a cache borrows room that is free, and is the first to give it back", () => {
  const filled = (share: keyof typeof CACHE_SHARES, megabytes: number) => {
    const cache = sharedCache<number, object>(share, () => MB);
    for (let key = 0; key < megabytes; key++) cache.set(key, {});
    return cache;
  };
  const [sessions, policies] = [filled("sessions", 20), filled("policies", 10)];
  expect(sessions.size).toBe(20);
  limitCaches(16 * MB);
  expect([sessions.size, policies.size]).toEqual([6, 10]);
  limitCaches(4 * MB);
  filled("passages", 30);
  expect(cacheBytes().held).toBe(4 * MB);
});

test("a session that is larger than its share stays, while another cache has more than its own", () => {
  limitCaches(0);
  limitCaches(SHARES.caches);
  const passages = sharedCache<number, object>("passages", () => MB);
  const sessions = sharedCache<string, object>("sessions", () => 28 * MB);
  sessions.set("table", {});
  for (let key = 0; key < 40; key++) passages.set(key, {});
  expect([sessions.size, passages.size]).toEqual([1, SHARES.caches / MB - 28]);
});

test.each(Object.entries(CACHE_SHARES))("the cache of %s can fill its share", (share, bytes) => {
  limitCaches(0);
  limitCaches(SHARES.caches);
  const cache = sharedCache<number, object>(share as keyof typeof CACHE_SHARES, () => bytes / 1000);
  for (let key = 0; key < 1000; key++) cache.set(key, {});
  expect(cache.size).toBe(1000);
});
