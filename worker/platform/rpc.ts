import { Refusal, type RefusalData } from "../../shared/base/refusal.ts";
import { asRefusal, fromStorage } from "./failures.ts";

type Method = (...args: unknown[]) => unknown;

/** An object's methods as its callers see them. Each throws only a `Refusal`. */
export type Client<Target> = {
  [Name in Exclude<keyof Target, keyof Rpc.DurableObjectBranded | keyof DurableObject>]: Target[Name] extends (
    ...args: infer Args
  ) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

/** An error loses its class and its stack on the way through RPC, so it is logged where it happens and travels as data. */
export interface Failure {
  thrownRefusal: RefusalData;
}

const isFailure = (result: unknown): result is Failure =>
  typeof result === "object" && result !== null && "thrownRefusal" in result;

/** Puts `around` in the place of each public method of an object's class. They must not call each other. */
export function wrapMethods<Target>(
  { prototype }: { prototype: Target },
  around: (object: Target, run: () => unknown) => Promise<unknown>,
): void {
  const methods = prototype as Record<string, Method>;
  for (const name of Object.getOwnPropertyNames(prototype)) {
    if (name === "constructor" || name === "alarm") continue;
    const method = methods[name];
    methods[name] = function (this: Target, ...args: unknown[]): Promise<unknown> {
      // Neither side keeps the arguments while the method runs, since they may be megabytes.
      return around(this, () => method.apply(this, args.splice(0)));
    };
  }
}

/** Has a class's methods return their errors. A constructor's cannot be, so an object opens its storage on first use. */
export function returnErrors(target: { prototype: object }): void {
  wrapMethods(target, async (_, run) => {
    try {
      return await run();
    } catch (error) {
      return { thrownRefusal: asRefusal(error).data } satisfies Failure;
    }
  });
}

/** The other half of `returnErrors`. `send` gets one call to the object and its answer back. */
export const clientOf = <Target>(send: (method: string, args: unknown[]) => Promise<unknown>): Client<Target> =>
  new Proxy({} as Client<Target>, {
    get:
      (_, method: string) =>
      async (...args: unknown[]): Promise<unknown> => {
        const result = await send(method, args);
        if (isFailure(result)) throw Refusal.from(result.thrownRefusal);
        return result;
      },
  });

const RETRY_DELAYS_MS = [50, 250];

/** Cloudflare marks the errors of an object that was moved or restarted. More calls would not help one that is overloaded. */
const isRetryable = (error: unknown): boolean =>
  error instanceof Error && Reflect.get(error, "retryable") === true && !Reflect.get(error, "overloaded");

/**
 * Each try takes a new stub, because one that has failed stays broken. A failed call may have done its work, so only a
 * `repeatable` one is tried again.
 */
export const callObject = (
  newStub: () => DurableObjectStub,
  method: string,
  args: unknown[],
  repeatable: boolean,
): Promise<unknown> =>
  fromStorage(async () => {
    for (let failures = 0; ; failures++) {
      try {
        return await (newStub() as unknown as Record<string, Method>)[method](...(repeatable ? args : args.splice(0)));
      } catch (error) {
        if (!repeatable || !isRetryable(error) || failures === RETRY_DELAYS_MS.length) throw error;
        await scheduler.wait(RETRY_DELAYS_MS[failures] * (0.5 + Math.random()));
      }
    }
  });
