/** How tests and benchmarks start Chromium. */

import type { LaunchOptions } from "@playwright/test";
import which from "which";

/** The headless shell opens a page in about half the time. */
const onPath = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
  .map((name) => which.sync(name, { nothrow: true }))
  .find((path) => path !== null);

/** The `CHROMIUM` setting, else one on PATH, else the one that Playwright installs. */
export const launchOptions: LaunchOptions = { executablePath: process.env.CHROMIUM ?? onPath };
