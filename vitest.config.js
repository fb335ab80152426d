import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['src/**/*.test.ts', 'test/**/*.test.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // The guard holds when git is slow, so a crowded machine would fail tests that expect a pass.
    maxWorkers: '50%',
  },
})
