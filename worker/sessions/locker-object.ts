import { DurableObject } from "cloudflare:workers";
import type { Env } from "../env.ts";

const KEY = "sealed";

/** Keeps one sealed value for a while: what a reply leaves for a later call that can name it. */
export class LockerObject extends DurableObject<Env> {
  async put(sealed: Uint8Array, expiresAt: number): Promise<void> {
    this.ctx.storage.kv.put(KEY, sealed);
    await this.ctx.storage.setAlarm(expiresAt);
  }

  read(): Uint8Array | undefined {
    return this.ctx.storage.kv.get<Uint8Array>(KEY);
  }

  override async alarm(): Promise<void> {
    await this.ctx.storage.deleteAll();
  }
}
