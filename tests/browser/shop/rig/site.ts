import { after, afterEach, beforeEach } from "node:test";
import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { launch } from "../../chromium.ts";
import { emptyTables, sql } from "./database.ts";
import { nextStart, PATIENCE_MS, SCAFFOLD } from "./servers.ts";

const IRISH_SHOP = {
  type: "shop",
  language: "en",
  locale: "en-IE",
  dir: "ltr",
  currency: "EUR",
  country: "IE",
  timeZone: "Europe/Dublin",
  business: {},
};

async function describe(page: Page): Promise<void> {
  console.log(`--- ${page.url()}\n${await page.locator("body").innerText()}`);
}

const browser = await launch();
const stops: (() => unknown)[] = [];
let pageErrors: string[] = [];

beforeEach(emptyTables);

afterEach(async (test) => {
  if ("error" in test && test.error) await Promise.all(browser.contexts().flatMap((one) => one.pages().map(describe)));
  await Promise.all(browser.contexts().map((context) => context.close()));
  const seen = pageErrors;
  pageErrors = [];
  assert.deepEqual(seen, [], "errors in the browser");
});

after(() => Promise.all([browser.close(), sql.end(), ...stops.map((stop) => stop())]));

export interface Site {
  url: string;
  /** A new visitor, with cookies of their own. */
  visitor(): Promise<Page>;
}

/** Starts the built scaffold, with these fields of lib/site.ts and these variables. */
export async function startSite(site: object = {}, variables: Record<string, string> = {}): Promise<Site> {
  const { url, stop } = await nextStart(SCAFFOLD, (url) => ({
    SITE_UNDER_TEST: JSON.stringify({ ...IRISH_SHOP, ...site, url }),
    ...variables,
  }));
  stops.push(stop);

  async function visitor(): Promise<Page> {
    const page = await browser.newPage({ baseURL: url, reducedMotion: "reduce" });
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => pageErrors.push(`${page.url()}: ${error.message}`));
    page.on("dialog", (dialog) => dialog.accept());
    return page;
  }
  return { url, visitor };
}
