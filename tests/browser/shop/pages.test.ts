import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import type { Page } from "playwright-core";
import { addProduct, lastOrder, sql } from "./rig/database.ts";
import { startSite } from "./rig/site.ts";
import { addToCart, fill, newAdmin, open, order, sees } from "./rig/steps.ts";

const site = await startSite();

/** Serious findings of axe, and content wider than the screen. */
async function faults(page: Page, address: string): Promise<string[]> {
  await open(page, address);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ resultTypes: ['violations'] })");
  const found = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id} at ${nodes[0].html}`);
  if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) found.push("too wide");
  return found.map((fault) => `${address}: ${fault}`);
}

test("in Arabic on a phone, every page runs right to left, fits, and has no serious accessibility fault", async () => {
  const arabic = await startSite({ language: "ar", locale: "ar-KW", dir: "rtl", currency: "KWD", country: "KW" });
  await addProduct({ slug: "عطر", price: 12_345, stock: 3 });
  await sql`insert into posts (slug, title, body, published_at) values ('خبر', 'خبر', 'نص', now())`;
  await sql`insert into services (slug, name) values ('visit', 'زيارة')`;
  await sql`insert into opening_hours (weekday, opens, closes) select generate_series(1, 7), '09:00', '12:00'`;
  await order(arabic, "عطر");
  const placed = await lastOrder();
  assert.deepEqual([placed.total_minor, placed.rounding_minor], [12_340, -5]);
  const [product] = await sql`select id from products`;

  const page = await newAdmin(arabic);
  await page.setViewportSize({ width: 360, height: 740 });
  await addToCart(page, "عطر");
  assert.equal(await page.locator("html").getAttribute("dir"), "rtl");
  await sees(page, "أضف إلى السلة");

  const found: string[] = [];
  for (const address of [
    "/shop",
    "/products/عطر",
    "/cart",
    "/checkout",
    `/orders/${placed.id}`,
    "/book",
    "/blog/خبر",
    "/contact",
    "/missing",
    ...["", "/orders", `/orders/${placed.id}`, "/products", `/products/${product.id}`, "/messages", "/settings"].map(
      (screen) => `/admin${screen}`,
    ),
  ]) {
    found.push(...(await faults(page, address)));
  }
  assert.deepEqual(found, []);
});

test("a catalog of 10,000 products is paged, sorted, and searched without regard to accents", async () => {
  await sql`
    with added as (
      insert into products (slug, name)
      select 'item-' || n, case n when 7777 then 'Crème Brûlée' else 'Item ' || n end from generate_series(1, 10000) n
      returning id, slug
    )
    insert into variants (product_id, price_minor) select id, 20000 - substr(slug, 6)::integer from added`;
  const page = await site.visitor();
  const names = () => page.locator("main h3").allTextContents();

  await open(page, "/shop");
  assert.equal((await names()).length, 24);
  await fill(page, { sort: "price_asc" });
  await sees(page.locator("main h3").first(), "Item 10000");
  await page.getByRole("link", { name: "Next" }).click();
  await sees(page.locator("main h3").first(), "Item 9976");

  await open(page, "/shop?q=BRULEE+creme%25");
  assert.deepEqual(await names(), ["Crème Brûlée"]);
  await open(page, "/shop?page=999");
  assert.deepEqual(await names(), []);
});
