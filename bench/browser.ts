/** The benchmarks' half that runs in Chromium. */

export { rates, secondsToReady } from "./rates.ts";
export { partition, table } from "./scaling.ts";
