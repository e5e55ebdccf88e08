import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

/** A file of the model, read when it is asked for. The package names itself, which holds in any bundle of it. */
export function modelBytes(name: string): Uint8Array {
  const path = createRequire(import.meta.url).resolve(`weir-gateway/rules/model/${name}.bin`);
  return new Uint8Array(readFileSync(path));
}
