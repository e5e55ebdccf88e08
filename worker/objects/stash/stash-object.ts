import { DurableObject } from "cloudflare:workers";
import type { Env } from "../../platform/env.ts";
import { returnErrors } from "../../platform/rpc.ts";

const KEY = "sealed";

/** Keeps for a while what a reply leaves for a later call that can name it. */
export class StashObject extends DurableObject<Env> {
  static {
    returnErrors(StashObject);
  }

  async put(sealed: Uint8Array, expiresAt: number): Promise<void> {
    this.ctx.storage.kv.put(KEY, sealed);
    await this.ctx.storage.setAlarm(expiresAt);
  }

  read(): Uint8Array | undefined {
    return this.ctx.storage.kv.get<Uint8Array>(KEY);
  }

  erase(): Promise<void> {
    return this.ctx.storage.deleteAll();
  }

  override alarm(): Promise<void> {
    return this.ctx.storage.deleteAll();
  }
}
