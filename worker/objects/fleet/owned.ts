import { Refusal } from "../../../shared/base/refusal.ts";
import { type Failure, wrapMethods } from "../../platform/rpc.ts";
import { noteHomeOf } from "./homes.ts";

/** What every object of a tenant's can do besides its own work. */
export interface Owned {
  /** Says whether it held anything. */
  wipe(): Promise<boolean>;
  holdsData(): boolean;
}

/** An answer that also says "I hold data", which an object does once each time that it is awake. */
interface FirstAnswer {
  firstAnswer: unknown;
}

export const isFirstAnswer = (answer: unknown): answer is FirstAnswer =>
  typeof answer === "object" && answer !== null && "firstAnswer" in answer;

const stages = new WeakMap<object, "unlisted" | "listed" | "wiped">();

const contextOf = (object: object): DurableObjectState => Reflect.get(object, "ctx");

const holdsData = (object: object): boolean =>
  contextOf(object).storage.sql.exec("SELECT 1 FROM sqlite_master LIMIT 1").toArray().length > 0;

const deleted = (): Failure => ({ thrownRefusal: new Refusal("not_found", "The tenant has been deleted.").data });

async function answer(object: object, run: () => unknown): Promise<unknown> {
  const { id, storage } = contextOf(object);
  const before = stages.get(object);
  if (before === "wiped") return deleted();
  if (!before) {
    stages.set(object, "unlisted");
    if (id.name) noteHomeOf(id.name);
  }
  const result = await run();
  const stage = stages.get(object);
  // A call that was under way may have written again.
  if (stage === "wiped") return storage.deleteAll().then(deleted);
  if (stage === "listed" || !holdsData(object)) return result;
  stages.set(object, "listed");
  return { firstAnswer: result } satisfies FirstAnswer;
}

/**
 * Lets the objects of a class be found and deleted with their tenant. Cloudflare cannot list objects, so each tells its
 * caller that it holds data, and the caller lists it in the tenant's inventory once the call has gone on.
 */
export function ownedByTenant(target: { prototype: object }): void {
  wrapMethods(target, answer);
  const methods: Owned & ThisType<object> = {
    // Its name is never used again, so what it has in memory need not be reset.
    async wipe() {
      const held = holdsData(this);
      stages.set(this, "wiped");
      await contextOf(this).storage.deleteAll();
      return held;
    },
    holdsData() {
      const holds = holdsData(this);
      if (!holds && stages.get(this) === "listed") stages.set(this, "unlisted");
      return holds;
    },
  };
  const { alarm } = target.prototype as DurableObject;
  // An alarm that was ringing during the wipe would otherwise set itself again, for good.
  async function guarded(this: object): Promise<void> {
    try {
      await alarm?.call(this);
    } finally {
      if (stages.get(this) === "wiped") await contextOf(this).storage.deleteAll();
    }
  }
  Object.assign(target.prototype, methods, alarm && { alarm: guarded });
}
