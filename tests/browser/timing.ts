// Times the studio as its owner sees it, and prints each measure's samples as JSON.
// Usage: node timing.ts PROJECT THREAD MESSAGE

import { launch } from "./chromium.ts";
import { given } from "./given.ts";

const ROUNDS = 7;
const [project, thread, message] = process.argv.slice(2);
const url = given("SHOPWRIGHT_URL");

const browser = await launch();
// The studio's policy would refuse the conditions below, which are text.
const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, bypassCSP: true });
await page.goto(`${url}/#key=${given("SHOPWRIGHT_API_KEY")}`);
await page.getByLabel("Describe your site").waitFor();

const samples: Record<string, number[]> = {};

/** Looks on every frame, where Playwright's own waiting would back off to half a second. */
async function time(measure: string, act: () => Promise<unknown>, isDone: string): Promise<void> {
  const began = performance.now();
  await act();
  await page.waitForFunction(isDone, undefined, { polling: "raf" });
  (samples[measure] ??= []).push(performance.now() - began);
}

const ANSWERS = `document.querySelectorAll(".answer .receipt").length`;
for (let round = 0; round < ROUNDS; round++) {
  await page.goto("about:blank");
  await time("open the thread", () => page.goto(`${url}/#/${project}/${thread}`), `${ANSWERS} > 0`);
  await page.getByLabel("Message", { exact: true }).fill(message);
  const answered = `${ANSWERS} > ${await page.evaluate(ANSWERS)}`;
  await time("send to receipt", () => page.keyboard.press("Enter"), answered);
  const showFiles = () => page.evaluate(`location.hash += "/files"`);
  await time("show the files", showFiles, `document.querySelector(".files nav button")`);
}
await browser.close();
console.log(JSON.stringify(samples));
