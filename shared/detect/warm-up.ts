import { BUILT_IN_RULES } from "./catalog.ts";
import { createDetector } from "./detector.ts";

/**
 * Reads the rules' descriptions and near misses, which are prose and code, so that the first call finds the
 * automata filled and the hot loops compiled. Call it while a Worker starts, where no request waits.
 */
export function warmUp(): void {
  const lines = BUILT_IN_RULES.flatMap(({ description = "", samples }, index) =>
    index % 4 === 0 ? [description, ...(samples?.miss ?? []).map(({ text }) => text)] : description,
  );
  const detector = createDetector();
  detector.scan(lines.join("\n"));
  detector.stream(new Set(["secret"])).push(lines.slice(0, 100).join("\n"));
}
