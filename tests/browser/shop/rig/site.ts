import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import path from "node:path";
import { after, afterEach, beforeEach } from "node:test";
import assert from "node:assert/strict";
import { chromium, type Page } from "playwright-core";
import { emptyTables, sql } from "./database.ts";
import { listen, PATIENCE_MS } from "./servers.ts";

const SCAFFOLD = path.join(import.meta.dirname, "../../../../shared/storefront/scaffold");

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

function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(existsSync);
}

async function describe(page: Page): Promise<void> {
  console.log(`--- ${page.url()}\n${await page.locator("body").innerText()}`);
}

const browser = await chromium.launch({ executablePath: findChromium() });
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
  const probe = createServer();
  const port = await listen(probe);
  await once(probe.close(), "close");
  const url = `http://127.0.0.1:${port}`;

  const server = spawn(
    process.execPath,
    ["node_modules/next/dist/bin/next", "start", "-H", "127.0.0.1", "-p", `${port}`],
    {
      cwd: SCAFFOLD,
      env: { ...process.env, SITE_UNDER_TEST: JSON.stringify({ ...IRISH_SHOP, ...site, url }), ...variables },
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  stops.push(() => server.kill("SIGKILL"));
  process.once("exit", () => server.kill("SIGKILL"));
  await new Promise((ready, failed) => {
    server.stdout.on("data", (text) => String(text).includes("Ready") && ready(undefined));
    server.once("exit", () => failed(new Error("The site ended before it was ready.")));
  });

  async function visitor(): Promise<Page> {
    const page = await browser.newPage({ baseURL: url, reducedMotion: "reduce" });
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => pageErrors.push(`${page.url()}: ${error.message}`));
    page.on("dialog", (dialog) => dialog.accept());
    return page;
  }
  return { url, visitor };
}
