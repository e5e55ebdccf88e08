import { once } from "node:events";
import { WebSocket } from "ws";
import type { Runtime } from "../../test/support/runtime.ts";

/** Asks the Worker's isolate about itself. */
export class Inspector {
  readonly #socket: WebSocket;
  readonly #waiting = new Map<number, (result: never) => void>();
  #lastId = 0;

  private constructor(socket: WebSocket) {
    this.#socket = socket;
    socket.on("message", (message) => {
      const { id, result } = JSON.parse(message.toString());
      this.#waiting.get(id)?.(result as never);
    });
  }

  static async open({ miniflare }: Runtime): Promise<Inspector> {
    const { port } = await miniflare.getInspectorURL();
    const socket = new WebSocket(`ws://127.0.0.1:${port}/core:user:weir`);
    await once(socket, "open");
    return new Inspector(socket);
  }

  send<Result>(method: string, params: object = {}): Promise<Result> {
    this.#socket.send(JSON.stringify({ id: ++this.#lastId, method, params }));
    return new Promise((resolve) => this.#waiting.set(this.#lastId, resolve));
  }

  /** The heap and the buffers outside it, garbage included. */
  async megabytes(): Promise<number> {
    const { usedSize, backingStorageSize = 0 } = await this.send<{ usedSize: number; backingStorageSize?: number }>(
      "Runtime.getHeapUsage",
    );
    return (usedSize + backingStorageSize) / 2 ** 20;
  }

  /** Taking a snapshot is the one way to have workerd collect garbage on request. */
  async liveMegabytes(): Promise<number> {
    await this.send("HeapProfiler.takeHeapSnapshot");
    return this.megabytes();
  }

  close(): void {
    this.#socket.terminate();
  }
}
