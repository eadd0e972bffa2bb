import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // Generous, because a shared machine may stall any test. No test asserts a speed.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: "100%",
    server: { deps: { external: [/[\\/]dist[\\/]/] } },
  },
});
