// Loads a running site's pages in Chromium, at phone and desktop widths, and prints what it saw as JSON.
// Usage: node inspect.ts URL [--shots FILE_PREFIX] [--lighthouse] PATH...

import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { parseArgs } from "node:util";
import type { Result as Report } from "lighthouse";
import type { Page } from "playwright-core";
import { launch, seriousViolations } from "../chromium.ts";

interface Seen {
  path: string;
  /** Script errors, failed requests, sideways scrolling and serious accessibility faults. */
  faults: string[];
  sections: string[];
  text: string;
  head: Record<string, string>;
  structuredData: unknown[];
  scores?: Record<string, number>;
}

const SCREENS = { phone: { width: 390, height: 844 }, desktop: { width: 1440, height: 900 } };
const RUNS = 3;
const CATEGORIES = ["performance", "accessibility", "best-practices", "seo"];

const options = { shots: { type: "string" }, lighthouse: { type: "boolean" } } as const;
const { values: flags, positionals } = parseArgs({ options, allowPositionals: true });
const [url, ...paths] = positionals;

/** Runs in the page. */
function readPage(): Omit<Seen, "path"> {
  const all = (selector: string) => [...document.querySelectorAll<HTMLElement>(selector)];
  const tags = all("head meta[content], head link[rel=canonical], head link[hreflang]").map((tag) => [
    ["hreflang", "rel", "name", "property"].map((name) => tag.getAttribute(name)).find(Boolean),
    tag.getAttribute("content") ?? tag.getAttribute("href"),
  ]);
  const { scrollWidth, clientWidth } = document.documentElement;
  return {
    faults: [
      ...(scrollWidth > clientWidth ? [`the page is ${scrollWidth - clientWidth}px too wide`] : []),
      ...(all("h1").length === 1 ? [] : [`the page has ${all("h1").length} main headings`]),
    ],
    sections: all("[data-section]").map((section) => section.dataset.section ?? ""),
    text: all("h1, h2, h3, p, dt, li")
      .map((element) => element.textContent)
      .join("\n"),
    head: { title: document.title, ...Object.fromEntries(tags) },
    structuredData: all("script[type='application/ld+json']").map((script) => JSON.parse(script.textContent)),
  };
}

async function inspect(page: Page, path: string): Promise<Seen> {
  const faults = new Set<string>();
  page.on("pageerror", (error) => faults.add(error.message));
  page.on("dialog", (dialog) => {
    faults.add("copy ran as a script");
    void dialog.dismiss();
  });
  page.on("response", (reply) => {
    if (reply.status() >= 400) faults.add(`${reply.status()} ${reply.url()}`);
  });
  page.setDefaultTimeout(300_000);
  await page.goto(url + path);

  for (const [screen, viewport] of Object.entries(SCREENS)) {
    await page.setViewportSize(viewport);
    await page.evaluate("document.fonts.ready");
    const found = [...(await seriousViolations(page)), ...(await page.evaluate(readPage)).faults];
    for (const fault of found) faults.add(`${screen}: ${fault}`);
    const name = path.split("/")[1].replace(/\W+/g, "-") || "home";
    if (flags.shots) await page.screenshot({ path: `${flags.shots}-${name}-${screen}.png`, fullPage: true });
  }
  return { ...(await page.evaluate(readPage)), path, faults: [...faults] };
}

/** With Lighthouse's default of a mid-range phone on a slow network. Its makers advise the median of several runs. */
async function scores(path: string, port: number): Promise<Record<string, number>> {
  const { default: lighthouse } = await import("lighthouse");
  const reports: (Report | undefined)[] = [];
  for (let run = 0; run < RUNS; run++) {
    const onlyCategories = run === 0 ? CATEGORIES : ["performance"];
    reports.push((await lighthouse(url + path, { port, hostname: "127.0.0.1", onlyCategories }))?.lhr);
  }
  const median = (name: string): number => {
    const all = reports.flatMap((report) => report?.categories[name] ?? []).map(({ score }) => score ?? 0);
    return Math.round(all.toSorted((a, b) => a - b)[Math.floor(all.length / 2)] * 100);
  };
  return Object.fromEntries(CATEGORIES.map((name) => [name, median(name)]));
}

async function freePort(): Promise<number> {
  await using server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  return (server.address() as AddressInfo).port;
}

// Lighthouse uses this browser too. One that is still starting would take CPU from the page that is measured.
const port = await freePort();
const browser = await launch([`--remote-debugging-port=${port}`]);
const pages: Seen[] = [];
for (const path of paths) {
  const page = await browser.newPage({ viewport: SCREENS.phone });
  pages.push(await inspect(page, path));
  await page.close();
}
if (flags.lighthouse) for (const page of pages) page.scores = await scores(page.path, port);
await browser.close();
console.log(JSON.stringify(pages));
