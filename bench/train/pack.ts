import { readdirSync, writeFileSync } from "node:fs";
import type { ArrayReference } from "../../shared/detect/tagger/model-file.ts";
import { bucketOf, checkOf, type PackedTable } from "../../shared/detect/tagger/table.ts";

const ENTRIES_PER_BUCKET = 3;
const FOLDER = new URL("../../rules/model/", import.meta.url);

/** Earlier entries are found sooner, and win when two keys cannot be told apart. */
export function packTable(entries: [key: number, value: number][], leastBuckets = 1): PackedTable {
  let count = leastBuckets;
  while (count * ENTRIES_PER_BUCKET < entries.length) count *= 2;
  const buckets = Array.from({ length: count }, (): number[] => []);
  for (const [key, value] of entries) buckets[bucketOf(key, count)].push(checkOf(key), value & 0xffff, value >>> 16);
  return { sizes: Uint8Array.from(buckets, (bucket) => bucket.length / 3), entries: Uint16Array.from(buckets.flat()) };
}

const padded = (bytes: Buffer, fill: string): Buffer => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);

const modelNames = (): string[] =>
  readdirSync(FOLDER)
    .flatMap((file) => (file.endsWith(".bin") ? [file.slice(0, -4)] : []))
    .sort();

/** A Worker has no files, so it imports each one as a module of data. */
function writeImports(): void {
  const names = modelNames();
  const imports = names.map((name, at) => `import file${at} from "./${name}.bin";\n`);
  const entries = names.map((name, at) => `  "${name}": file${at},\n`);
  writeFileSync(
    new URL("workerd.js", FOLDER),
    `// Written by \`npm run train\`.\n${imports.join("")}\nconst FILES = {\n${entries.join("")}};\n\nexport const modelBytes = (name) => FILES[name];\n`,
  );
}

/** Writes what `readModel` reads. */
export function writeModel(name: string, content: object): void {
  const arrays: Buffer[] = [];
  const json = JSON.stringify(content, (_, value) => {
    if (!ArrayBuffer.isView(value)) return value;
    const offset = arrays.reduce((sum, bytes) => sum + bytes.length, 0);
    arrays.push(padded(Buffer.from(value.buffer, value.byteOffset, value.byteLength), "\0"));
    return { type: value.constructor.name, offset, length: (value as Int32Array).length } as ArrayReference;
  });
  const header = padded(Buffer.from(json), " ");
  const length = Buffer.from(Int32Array.of(header.length).buffer);
  writeFileSync(new URL(`${name}.bin`, FOLDER), Buffer.concat([length, header, ...arrays]));
  writeImports();
}
