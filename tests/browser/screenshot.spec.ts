// The README's picture. To renew it, build and then run:
//   SCREENSHOT=docs/playground.png npx playwright test screenshot

import { expect, test } from "./playground.ts";

test.use({ viewport: { width: 1440, height: 900 }, colorScheme: "light" });

test("a delete at QUORUM, paused with a replica down", async ({ lab, page }, testInfo) => {
  await lab.holdClock("2030-01-01T10:04:12Z");
  await lab.run(`INSERT INTO users (name, city) VALUES ('Leon', 'Linz');
    nodetool -h all flush
    nodetool -h node5 snapshot -t before-cleanup demo
    CONSISTENCY QUORUM
    SELECT name, city FROM users WHERE name = 'Leon';
    sim coordinator node3
    sim stop node6`);
  await lab.node("node5").click();
  await lab.begin("DELETE FROM users WHERE name = 'Leon';");
  await lab.stepUntil(page.getByRole("button", { name: /^Drop the ack/ }));
  await expect(lab.roleOf("node3")).toContainText("coordinator");
  await page.mouse.move(0, 0);
  await page.screenshot({ path: process.env.SCREENSHOT ?? testInfo.outputPath("playground.png"), animations: "disabled" });
});
