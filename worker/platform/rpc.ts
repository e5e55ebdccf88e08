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
interface Failure {
  thrownRefusal: RefusalData;
}

const isFailure = (result: unknown): result is Failure =>
  typeof result === "object" && result !== null && "thrownRefusal" in result;

/**
 * Has every public method of an object's class return its errors. They must not call each other. A constructor's errors
 * cannot be returned, so an object opens its storage on first use.
 */
export function returnErrors({ prototype }: { prototype: object }): void {
  const methods = prototype as Record<string, Method>;
  for (const name of Object.getOwnPropertyNames(prototype)) {
    if (name === "constructor" || name === "alarm") continue;
    const method = methods[name];
    methods[name] = async function (this: unknown, ...args: unknown[]): Promise<unknown> {
      try {
        return await method.apply(this, args);
      } catch (error) {
        return { thrownRefusal: asRefusal(error).data } satisfies Failure;
      }
    };
  }
}

/** The other half of `returnErrors`. Each call takes a new stub, because one that has failed stays broken. */
export const clientOf = <Target>(namespace: DurableObjectNamespace, name: string): Client<Target> =>
  new Proxy({} as Client<Target>, {
    get:
      (_, method: string) =>
      async (...args: unknown[]): Promise<unknown> => {
        const result = await fromStorage(async () =>
          (namespace.getByName(name) as unknown as Record<string, Method>)[method](...args),
        );
        if (isFailure(result)) throw Refusal.from(result.thrownRefusal);
        return result;
      },
  });
