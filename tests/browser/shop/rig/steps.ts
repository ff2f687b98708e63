// What people do on the site.

import type { Locator, Page } from "playwright-core";
import { sql } from "./database.ts";
import type { Site } from "./site.ts";

export const PASSWORD = "a long enough password";

/** Opens a page, and waits until React has taken it over. */
export async function open(page: Page, address: string): Promise<void> {
  await page.goto(address);
  await page.locator("next-route-announcer").waitFor({ state: "attached" });
}

export async function press(scope: Page | Locator, name: string): Promise<void> {
  await scope.getByRole("button", { name, exact: true }).first().click();
}

export async function sees(scope: Page | Locator, text: string | RegExp): Promise<void> {
  await scope.getByText(text).filter({ visible: true }).first().waitFor();
}

export async function fill(scope: Page | Locator, fields: Record<string, string>): Promise<void> {
  for (const [name, value] of Object.entries(fields)) {
    const field = scope.locator(`main [name="${name}"], :scope:not(html) [name="${name}"]`).first();
    const isSelect = await field.evaluate((element) => element.tagName === "SELECT");
    await (isSelect ? field.selectOption(value) : field.fill(value));
  }
}

export async function addToCart(page: Page, slug: string, quantity = 1): Promise<void> {
  await open(page, `/products/${slug}`);
  await fill(page, { quantity: String(quantity) });
  await page.locator("main form button").click();
  await page.locator('main [role="status"]').waitFor();
}

export async function fillCheckout(page: Page, fields: Record<string, string> = {}): Promise<void> {
  await open(page, "/checkout");
  await fill(page, {
    email: "buyer@example.com",
    name: "Test Buyer",
    address: "1 Test Street",
    city: "Testville",
    ...fields,
  });
  await page.locator('[name="terms"]').check();
}

export async function submitOrder(page: Page): Promise<void> {
  await page.locator('form:has([name="terms"]) button').click();
}

/** A new buyer takes one item as far as its confirmation, or Stripe's page. */
export async function order(site: Site, slug: string, fields: Record<string, string> = {}): Promise<Page> {
  const page = await site.visitor();
  await addToCart(page, slug);
  await fillCheckout(page, fields);
  await submitOrder(page);
  await page.waitForURL(/\/(orders|pay)\//);
  return page;
}

export async function adminLink(): Promise<string> {
  const [{ link }] = await sql`select create_admin_link() as link`;
  return link;
}

export async function newAdmin(site: Site, email = `${crypto.randomUUID()}@example.com`): Promise<Page> {
  const page = await site.visitor();
  await open(page, await adminLink());
  await fill(page, { email, password: PASSWORD });
  await page.locator("main form button").click();
  await page.waitForURL("/admin");
  return page;
}
