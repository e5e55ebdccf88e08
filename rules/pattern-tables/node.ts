import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const path = createRequire(import.meta.url).resolve("weir-gateway/dist/model/patterns.bin");

/** What `npm run build` has worked out from the rules. */
export const tableBytes: Uint8Array = new Uint8Array(readFileSync(path));
