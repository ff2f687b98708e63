import { existsSync } from "node:fs";
import path from "node:path";
import axe from "axe-core";
import { chromium, type Browser, type Page } from "playwright-core";

const folders = (process.env.PATH ?? "").split(path.delimiter);

const executablePath = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => folders.map((folder) => path.join(folder, name)))
  .find(existsSync);

export function launch(args: string[] = []): Promise<Browser> {
  return chromium.launch({ executablePath, args, timeout: 300_000 });
}

export async function seriousViolations(page: Page): Promise<string[]> {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>(
    "axe.run({ iframes: false, resultTypes: ['violations'] })",
  );
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id} at ${nodes[0].target.join(" ")}`);
}
