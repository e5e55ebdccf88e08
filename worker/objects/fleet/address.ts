import type { Env } from "../../platform/env.ts";
import { type Client, clientOf } from "../../platform/rpc.ts";
import { findHome, knownHome } from "./homes.ts";
import { listLater } from "./inventory.ts";
import { isFirstAnswer } from "./owned.ts";
import type { Binding } from "./repeatable.ts";
import { callAt, type ObjectName } from "./stubs.ts";

/** The way to one of a tenant's objects. It finds the tenant's home, and lists an object that turns out to hold data. */
export const objectOf = <Target>(env: Env, binding: Binding, tenant: string, part = ""): Client<Target> =>
  clientOf(async (method, args) => {
    const owner = { tenant, home: knownHome(tenant) ?? (await findHome(env, tenant)) };
    const name: ObjectName = [binding, part];
    const answer = await callAt(env, owner, name, method, args);
    if (!isFirstAnswer(answer)) return answer;
    listLater(env, owner, name);
    return answer.firstAnswer;
  });
