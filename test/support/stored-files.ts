import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The name and bytes of each file in a running gateway's state, as text in which two-byte strings can be found too. */
export function storedFiles(stateDir: string): string[] {
  const files = readdirSync(stateDir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  try {
    return files.map(
      ({ parentPath, name }) => name + readFileSync(join(parentPath, name), "latin1").replaceAll("\0", ""),
    );
  } catch (error) {
    // An idle object has just closed its database, and moved its log into it.
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return storedFiles(stateDir);
    throw error;
  }
}
