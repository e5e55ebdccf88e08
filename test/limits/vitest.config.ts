import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: ["test/limits/*.slow.ts"], testTimeout: 600_000, hookTimeout: 120_000, reporters: ["verbose"] },
});
