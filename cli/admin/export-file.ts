import { rename, rm, writeFile } from "node:fs/promises";

/** An export that was cut short must not take the place of a whole one, nor stay on the disk. */
export async function writeExport(path: string, chunks: AsyncIterable<string | Uint8Array>): Promise<void> {
  const draft = `${path}.partial`;
  try {
    await writeFile(draft, chunks, { mode: 0o600 });
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}
