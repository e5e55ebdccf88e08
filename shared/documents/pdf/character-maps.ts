/// <reference path="built.d.ts" />
import { Buffer } from "node:buffer";

/** Gives PDF.js the maps without which it cannot read Chinese, Japanese and Korean in fonts that carry none of their own. */
export class CharacterMaps {
  /** PDF.js leaves such text out without an error. */
  anyMissing = false;

  /** What PDF.js takes as its `BinaryDataFactory`. */
  get factory(): object {
    const load = (name: string): Promise<Uint8Array> => this.#load(name);
    return class {
      async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
        if (kind !== "cMapUrl") throw new Error("Fonts and decoders are needed only for drawing");
        return load(filename);
      }
    };
  }

  async #load(name: string): Promise<Uint8Array> {
    try {
      const { default: maps } = await import("../../../dist/character-maps.json");
      const { inflateSync } = await import("node:zlib");
      return new Uint8Array(inflateSync(Buffer.from((maps as Record<string, string>)[name], "base64")));
    } catch (error) {
      this.anyMissing = true;
      throw error;
    }
  }
}
