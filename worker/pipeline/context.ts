import type { Refusal } from "../../shared/base/refusal.ts";
import type { CallerLimits } from "../../shared/policy/effective.ts";
import type { Caller } from "../objects/tenant/caller.ts";
import type { Background, Env } from "../platform/env.ts";
import { logFailure } from "../platform/failures.ts";
import type { Hooks } from "./hooks.ts";
import type { Mode } from "./mode.ts";
import type { Recorder } from "./recorder.ts";

/** A request as it reaches the Worker, with the features that may have a say in it. */
export interface Arrival {
  readonly request: Request;
  readonly env: Env;
  readonly background: Background;
  readonly hooks: readonly Hooks[];
}

/** What is known of one call. It never changes: a step that learns more hands on a copy. What happened goes to `recorder`. */
export interface CallContext extends Arrival, Readonly<Caller> {
  readonly requestId: string;
  readonly at: number;
  /** Refs, not the ids that the caller sent. */
  readonly session?: string;
  readonly subject?: string;
  readonly limits: CallerLimits;
  readonly mode: Mode;
  readonly dryRun: boolean;
  readonly client: ClientConnection;
  readonly recorder: Recorder;
}

/** Tells when the client has left: by the request's signal, or by a write that fails. Weir may also cut it off. */
export class ClientConnection {
  #hasLeft = false;
  readonly #waiting: (() => void)[] = [];
  #cutOffBy: Refusal | undefined;
  #cutOff: PromiseWithResolvers<Refusal> | undefined;

  constructor({ signal }: Request) {
    signal.addEventListener("abort", () => this.noteLeft());
  }

  get hasLeft(): boolean {
    return this.#hasLeft;
  }

  whenLeft(react: () => void): void {
    if (this.#hasLeft) react();
    else this.#waiting.push(react);
  }

  noteLeft(): void {
    this.#hasLeft = true;
    for (const react of this.#waiting.splice(0)) react();
  }

  get cutOffBy(): Refusal | undefined {
    return this.#cutOffBy;
  }

  /** Another request cuts a call off, and may not touch its I/O. A promise carries on in the request that made it. */
  whenCutOff(): Promise<Refusal> {
    this.#cutOff ??= Promise.withResolvers();
    if (this.#cutOffBy) this.#cutOff.resolve(this.#cutOffBy);
    return this.#cutOff.promise;
  }

  cutOff(refusal: Refusal): void {
    this.#cutOffBy = refusal;
    this.#cutOff?.resolve(refusal);
  }
}

/** The call once it is known whose it is. */
export function withNames(call: CallContext, names: Pick<CallContext, "session" | "subject">): CallContext {
  call.recorder.describe(names);
  return { ...call, ...names };
}

/** Whether this throws depends on the mode. */
export const refuseByPolicy = ({ mode, recorder }: CallContext, refusal: Refusal): void =>
  mode.refuse(refusal, recorder);

/** Lets work go on after the reply. Its failure is logged, and is not the caller's. */
export function later({ background }: Arrival, work: Promise<unknown>): void {
  background.waitUntil(work.catch((error) => logFailure("the work after a reply failed", error)));
}
