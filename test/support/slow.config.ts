import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["**/*.slow.ts"],
    testTimeout: 600_000,
    hookTimeout: 1_200_000,
    maxWorkers: 2,
    reporters: ["verbose"],
  },
});
