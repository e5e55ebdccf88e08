import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    testTimeout: 60_000,
    hookTimeout: 120_000,
    // The default leaves a core free, though these tests mostly wait for workerd.
    maxWorkers: Math.max(2, availableParallelism() - 1),
  },
});
