import { readdirSync, writeFileSync } from "node:fs";
import { writeArrayFile } from "../../shared/base/array-file.ts";
import { bucketOf, checkOf, markOf, type PackedTable, START_MASK } from "../../shared/detect/tagger/table.ts";

const ENTRIES_PER_BUCKET = 3;
const FOLDER = new URL("../../rules/model/", import.meta.url);

/** Earlier entries are found sooner, and win when two keys cannot be told apart. */
export function packTable(entries: [key: number, value: number][], leastBuckets = 1): PackedTable {
  if (entries.length > START_MASK) throw new RangeError(`A table holds at most ${START_MASK} entries.`);
  let count = leastBuckets;
  while (count * ENTRIES_PER_BUCKET < entries.length) count *= 2;
  const buckets = Array.from({ length: count }, (): number[] => []);
  for (const [key, value] of entries) buckets[bucketOf(key, count)].push(checkOf(key), value & 0xffff, value >>> 16);
  const starts = new Int32Array(count + 1);
  for (const [at, bucket] of buckets.entries()) {
    starts[at + 1] = starts[at] + bucket.length / 3;
    for (let entry = 0; entry < bucket.length; entry += 3) starts[at] |= markOf(bucket[entry]);
  }
  return { starts, entries: Uint16Array.from(buckets.flat()) };
}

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
    `// Written by \`npm run train\`.\n${imports.join("")}\nconst FILES = {\n${entries.join("")}};\n\nexport const modelBytes = (name) => new Uint8Array(FILES[name]);\n`,
  );
}

/** Writes what `readModel` reads. */
export function writeModel(name: string, content: object): void {
  writeFileSync(new URL(`${name}.bin`, FOLDER), writeArrayFile(content));
  writeImports();
}
