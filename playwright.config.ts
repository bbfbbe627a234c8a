import { defineConfig } from "@playwright/test";

import { launchOptions } from "./js/chromium.ts";

const port = process.env.RINGLAB_TEST_PORT ?? "8043";
const baseURL = `http://127.0.0.1:${port}/`;

export default defineConfig({
  outputDir: "target/playwright",
  forbidOnly: true,
  workers: 2,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  reporter: "list",
  use: { baseURL, launchOptions, serviceWorkers: "block" },
  webServer: { command: `node pkg/cli.js serve --port ${port}`, url: baseURL },
  projects: [
    { name: "browser", testDir: "tests/browser" },
    { name: "package", testDir: "tests/package" },
    { name: "firefox", testDir: "tests/firefox" },
    { name: "recording", testDir: "docs", testMatch: "record.ts", default: false },
  ],
});
