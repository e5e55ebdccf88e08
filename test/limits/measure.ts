import { MB } from "../../shared/base/memory.ts";
import { TestGateway } from "../support/gateway.ts";
import { type Load, Sender } from "./loads.ts";

export const MAX_PEAK_MEGABYTES = 100;

/** A gateway whose memory is measured, in megabytes of heap plus buffers. */
export class MeasuredGateway {
  readonly sender: Sender;

  private constructor(sender: Sender) {
    this.sender = sender;
  }

  static async start(): Promise<MeasuredGateway> {
    const gateway = await new TestGateway().start({ main: "test/limits/filling-worker.ts", measure: true });
    const sender = await Sender.on(gateway);
    await sender.small();
    return new MeasuredGateway(sender);
  }

  async live(): Promise<number> {
    return (await this.sender.gateway.runtime.memory()).live;
  }

  /** What the caches hold by their own count. */
  async caches(): Promise<{ held: number }> {
    const { held }: any = await (await fetch(`${this.sender.gateway.url}/_test/caches`)).json();
    return { held: held / MB };
  }

  /** The peak of a load and of the small call after it. */
  async peakOf(load: Load): Promise<number> {
    await this.live();
    await load(this.sender);
    await this.sender.small();
    return (await this.sender.gateway.runtime.memory()).peak;
  }

  async peakWithFullCaches(load: Load): Promise<number> {
    await fetch(`${this.sender.gateway.url}/_test/fill`);
    return this.peakOf(load);
  }

  stop(): Promise<void> {
    return this.sender.gateway.stop();
  }
}
