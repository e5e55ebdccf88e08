/** Runs tasks one after another. An object lets other calls in whenever it awaits anything but its own storage. */
export class Turns {
  #last: Promise<unknown> = Promise.resolve();

  take<T>(task: () => T | Promise<T>): Promise<T> {
    const result = this.#last.then(task);
    // Keeps neither the result nor the error, which are the caller's.
    const done = (): void => {};
    this.#last = result.then(done, done);
    return result;
  }
}

/** Under `weir serve`, one thread runs all objects, and takes in no request while they keep calling each other. */
export const letCallsIn = (): Promise<void> => scheduler.wait(1);
