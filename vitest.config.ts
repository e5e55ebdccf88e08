import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** These weigh the heap, count what the caches hold, or replace something global. */
const ALONE = [
  "test/cli/stop.test.ts",
  "test/shared/{base,decide}/memory.test.ts",
  "test/shared/{patterns/patterns,read/passage-cache}.test.ts",
];
const TIMEOUTS = { testTimeout: 60_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    projects: [
      // Loading the rules and bundling the Worker take longer than most files' tests, so files share them.
      { test: { name: "together", include: ["test/**/*.test.ts"], exclude: ALONE, isolate: false, ...TIMEOUTS } },
      { test: { name: "alone", include: ALONE, ...TIMEOUTS } },
    ],
    // The default leaves a core free, though these tests mostly wait for workerd.
    maxWorkers: Math.max(3, availableParallelism() - 1),
  },
});
