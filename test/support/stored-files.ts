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

/** How many objects of a class, like "Session", have a table in their database or its log. */
export function objectsWithData(stateDir: string, kind: string): number {
  const [folder] = readdirSync(stateDir, { recursive: true, encoding: "utf8" }).filter((path) =>
    path.endsWith(`-${kind}Object`),
  );
  const files = folder ? storedFiles(join(stateDir, folder)) : [];
  const ids = files.filter((file) => file.includes("CREATE TABLE")).flatMap((file) => /^[\da-f]{64}/.exec(file) ?? []);
  return new Set(ids).size;
}
