import type { Deletion } from "../../../shared/api/tenants.ts";
import { auditObject, shardsOf } from "../../objects/audit/client.ts";
import { flushRecords } from "../../objects/audit/writer.ts";
import { fleetObject } from "../../objects/fleet/client.ts";
import { addToInventory, FIXED_OBJECTS, flushListings, inventoriesOf } from "../../objects/fleet/inventory.ts";
import { callAt, type ObjectName, type Owner } from "../../objects/fleet/stubs.ts";
import { deletePointers } from "../../objects/tenant/access-keys.ts";
import { type Account, homeIn } from "../../objects/tenant/account.ts";
import { changeAccount, fetchAccount, forgetAccount } from "../../objects/tenant/accounts.ts";
import { tenantObject } from "../../objects/tenant/client.ts";
import { policyPrefix } from "../../objects/tenant/policy-versions.ts";
import type { Env } from "../../platform/env.ts";
import { fromStorage } from "../../platform/failures.ts";
import { listKv } from "../../platform/kv.ts";
import { letCallsIn } from "../../platform/turns.ts";

/** One call stops after this long or this many steps, well inside a Worker's allowance of subrequests. */
const MAX_MS = 20_000;
const MAX_STEPS = 500;
const SEARCHED = Number.MAX_SAFE_INTEGER;
const NAMED_IN_RECORDS = /"(session|subject)":"([\w-]{22})"/g;

/** Each step says how many objects it wiped. */
type Steps = AsyncGenerator<number>;

/** Release 0.1.0 listed no object, but its audit records name their sessions and subjects. */
async function* listFromAudit(env: Env, owner: Owner): Steps {
  const progress = tenantObject(env, owner.tenant);
  for (const name of shardsOf(owner.tenant)) {
    const shard = auditObject(env, name);
    let after = await progress.searched(name.shard);
    if (after === SEARCHED) continue;
    const { head } = await shard.ends(name);
    while (after < head.seq) {
      const { text, seq } = await shard.lines(name, after, head.seq);
      const found = new Map<string, ObjectName>();
      for (const [whole, kind, ref] of text.matchAll(NAMED_IN_RECORDS)) {
        found.set(whole, [kind === "session" ? "SESSIONS" : "SUBJECTS", ref]);
      }
      await addToInventory(env, owner, [...found.values()]);
      after = await progress.searched(name.shard, seq);
      yield 0;
    }
    await progress.searched(name.shard, SEARCHED);
  }
}

async function* stepsOf(env: Env, account: Account): Steps {
  const owner = { tenant: account.id, home: homeIn(account) };
  if (!account.home) yield* listFromAudit(env, owner);
  await flushListings(env, account.id);
  for (let left = inventoriesOf(env, owner); left.length > 0; ) {
    const counts = await Promise.all(left.map((inventory) => inventory.close(owner)));
    left = left.filter((_, index) => counts[index] > 0);
    yield counts.reduce((sum, count) => sum + count);
  }
  const held = await Promise.all(FIXED_OBJECTS.map((name) => callAt(env, owner, name, "wipe", [])));
  yield held.filter(Boolean).length;
  for await (const { name } of listKv(env, policyPrefix(account))) {
    await fromStorage(() => env.POLICIES.delete(name));
    yield 0;
  }
  await deletePointers(env, account.id);
  // In this order, so that the id cannot be taken again and given the same home.
  await fleetObject(env).vacate(account.id, owner.home);
  await tenantObject(env, account.id).destroy(account.id);
  forgetAccount(account.id);
}

/**
 * Revokes a tenant's keys, and then deletes what it stored. Its account goes last, so a run that fails or stops at its
 * limit leaves the rest for the next.
 */
export async function deleteTenant(env: Env, id: string): Promise<Deletion> {
  const deadline = Date.now() + MAX_MS;
  let { account } = await fetchAccount(env, id);
  if (!account.deleting) {
    await flushRecords(env, id);
    account = await changeAccount(env, id, { kind: "begin-deletion" });
  }
  let [deletedObjects, steps] = [0, 0];
  for await (const count of stepsOf(env, account)) {
    deletedObjects += count;
    await letCallsIn();
    if (++steps === MAX_STEPS || Date.now() > deadline) return { deletedObjects, done: false };
  }
  return { deletedObjects, done: true };
}
