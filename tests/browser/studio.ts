// An owner's first hour in the studio. `SCREENSHOTS=folder` saves a picture of each screen.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, seriousViolations } from "./chromium.ts";
import { given } from "./given.ts";

const [url, key] = [given("SHOPWRIGHT_URL"), given("SHOPWRIGHT_API_KEY")];
const MARKUP = '<img src=x onerror="alert(1)">';
const FIRST_HEADLINE = "Pots that ask to be picked up";

const browser = await launch();
after(() => browser.close());
const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, reducedMotion: "reduce" });
page.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 300_000));
const faults: string[] = [];
page.on("pageerror", (error) => faults.push(error.message));
page.on("dialog", (dialog) => faults.push(`a script ran: ${dialog.dismiss()}`));
page.on("console", (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()));

const [chat, preview] = [page.getByRole("log"), page.frameLocator("iframe")];
const button = (name: string) => page.getByRole("button", { name, exact: true });
const receipts = (status: string) => chat.locator(`.receipt[data-status=${status}]`);
const headline = (name: string) => preview.getByRole("heading", { name, level: 1 });

async function look(screen: string): Promise<void> {
  await page.waitForLoadState("load");
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/studio-${screen}.png` });
  faults.push(...(await seriousViolations(page)).map((fault) => `${screen}: ${fault}`));
}

/** Runs in the page. */
function isInView(element: Element): boolean {
  return element.getBoundingClientRect().top < innerHeight;
}

async function send(text: string): Promise<void> {
  await page.getByLabel("Message", { exact: true }).fill(text);
  await button("Send").click();
}

test("from an empty home to a live shop", async (context) => {
  context.after(() => look("last"));
  await page.goto(url);
  await page.getByRole("heading").first().waitFor();
  await look("sign-in");
  await page.goto("about:blank");
  await page.goto(`${url}/#key=${key}`);
  await page.getByLabel("Describe your site").fill("A shop for my stoneware, warm and calm");
  await page.getByLabel("Name", { exact: true }).fill("Slip & Ember");
  assert.doesNotMatch(page.url(), /key=/);
  await look("home");
  await button("Make my site").click();
  await headline(FIRST_HEADLINE).waitFor();

  await button("Select").click();
  await preview.locator("html[style*=crosshair]").waitFor();
  await headline(FIRST_HEADLINE).click();
  await button("Stop aiming at this section").waitFor();
  await send("Make this headline shorter");
  await chat.getByText("The headline is shorter now.").waitFor();
  await page.reload();
  await chat.getByText("The headline is shorter now.").waitFor();
  await look("working");
  await fetch(given("RELEASE_SUMMARY"), { method: "POST" });
  await headline("Made to be held").waitFor();
  assert.equal(await chat.getByText("The headline is shorter now.").count(), 1);
  await look("preview");
  await button("See changes").last().click();
  await page.getByRole("dialog").getByText("Made to be held").first().waitFor();
  await look("changes");
  await page.keyboard.press("Escape");

  await send("Remove the oil bottle");
  await chat.getByText("at stake in").first().waitFor();
  await look("approval");
  await button("Approve").click();
  await receipts("committed").nth(2).getByText("Applied").waitFor();

  await receipts("committed").nth(1).getByRole("button", { name: "Undo" }).click();
  await headline(FIRST_HEADLINE).waitFor();

  await button("Publish").click();
  await button("Publish anyway").waitFor();
  await look("publish");
  await button("Publish anyway").click();
  const live = await page.getByRole("link", { name: "Live site" }).getAttribute("href");
  assert.match(await (await fetch(live ?? "")).text(), new RegExp(FIRST_HEADLINE));

  await send("Rewrite every page");
  await chat.getByText("Starting with").waitFor();
  await button("Stop").click();
  await receipts("cancelled").waitFor();

  await send("Add a file with an odd name");
  await receipts("committed").getByText(`${MARKUP}.md`).waitFor();
  await chat.getByText(`Added ${MARKUP}`).waitFor();
  assert.equal(await chat.locator("img").count(), 0);

  await page.getByText(`Added ${MARKUP}`).evaluate(isInView).then(assert.ok);

  const panels = page.getByRole("navigation", { name: "Panels" });
  for (const name of ["Files", "Versions", "Deploys", "Health", "Automations", "Analytics", "Settings"]) {
    await panels.getByRole("link", { name }).click();
    await lookAtPanel(name);
  }
  for (const name of ["Secrets", "Preferences", "People", "Billing"]) {
    await page.getByRole("navigation", { name: "Settings" }).getByRole("link", { name }).click();
    await lookAtPanel(name);
  }
  await panels.getByRole("link", { name: "Deploys" }).click();
  await button("Make a sign-in link").click();
  assert.match(
    (await page.getByRole("link", { name: "Choose a password" }).getAttribute("href")) ?? "",
    /admin\?token=/,
  );
  await panels.getByRole("link", { name: "Preview" }).click();
  await page.emulateMedia({ colorScheme: "dark" });
  await look("dark");
  await page.setViewportSize({ width: 390, height: 844 });
  await look("phone");
  assert.deepEqual(faults, []);
});

async function lookAtPanel(name: string): Promise<void> {
  const panel = page.locator(".panel:visible");
  await panel.locator("h2, h3, nav").first().waitFor();
  await panel.locator(".spinner").first().waitFor({ state: "detached" });
  assert.deepEqual(await panel.getByRole("alert").allInnerTexts(), [], name);
  await look(name.toLowerCase());
}

test("neither the preview nor another page can use the studio", async () => {
  assert.match(
    (await fetch(url)).headers.get("content-security-policy") ?? "",
    /default-src 'none'; script-src 'self';/,
  );
  const frame = page.mainFrame().childFrames()[0];
  assert.notEqual(new URL(frame.url()).origin, new URL(url).origin);
  assert.doesNotMatch(
    await frame.evaluate("JSON.stringify([localStorage, sessionStorage, document.cookie])"),
    new RegExp(key),
  );
  await assert.rejects(frame.evaluate("parent.localStorage"), /SecurityError/);

  const headers = { authorization: `Bearer ${key}`, origin: new URL(frame.url()).origin };
  assert.equal((await fetch(`${url}/v1/projects`, { headers })).status, 403);
});
