/** The benchmarks' half that runs in Chromium. */

export { rates, secondsToReady } from "./rates.ts";
export { largeRing, partition, table } from "./scaling.ts";
