import assert from "node:assert/strict";
import { test } from "node:test";
import sharp from "sharp";
import { addProduct, sql, stockOf } from "./rig/database.ts";
import { startSite } from "./rig/site.ts";
import { fill, newAdmin, open, order, press, sees } from "./rig/steps.ts";

const site = await startSite();

/** Stored on its side, with the place where it was taken, as a phone does. */
async function phonePhoto(name: string, background: string) {
  const buffer = await sharp({ create: { width: 4000, height: 3000, channels: 3, background } })
    .withExif({ IFD3: { GPSLatitudeRef: "N", GPSLatitude: "53/1 20/1 0/1" } })
    .withMetadata({ orientation: 6 })
    .jpeg()
    .toBuffer();
  return { name, mimeType: "image/jpeg", buffer };
}

test("phone photos find their products, upright, smaller and without their location", async () => {
  await addProduct({ slug: "mug-01", price: 1999 });
  const admin = await newAdmin(site);
  await open(admin, "/admin/products");
  await admin
    .getByLabel("Add photos")
    .setInputFiles([
      await phonePhoto("mug-01_2.jpg", "blue"),
      await phonePhoto("MUG-01.JPG", "red"),
      await phonePhoto("MUG-01 (3).jpg", "red"),
      await phonePhoto("other.jpg", "green"),
      { name: "unreadable.heic", mimeType: "image/heic", buffer: Buffer.from("not a format that Chromium reads") },
    ]);
  await sees(admin, "other.jpg: no product has this SKU or name");
  await sees(admin, "unreadable.heic: this browser cannot read that format");

  const gallery = async () => (await sql`select url from product_images order by position`).map((image) => image.url);
  const urls = await gallery();
  assert.equal(urls.length, 2, "the same photo is added once");
  const first = sharp(await (await fetch(urls[0])).bytes());
  const { width, height, exif } = await first.metadata();
  assert.deepEqual({ width, height, exif }, { width: 1500, height: 2000, exif: undefined });
  assert.ok((await first.stats()).dominant.r > 200, "the file without a counter comes first");

  await admin.getByRole("link", { name: "mug-01" }).click();
  await press(admin, "Move earlier");
  await admin.locator(`ol li:first-child img[src*="${urls[1].split("/").at(-1)}"]`).waitFor();
  assert.deepEqual(await gallery(), urls.toReversed());
  await open(admin, "/products/mug-01");
  await admin
    .locator("main img")
    .first()
    .evaluate((image: HTMLImageElement) => image.decode());
});

test("editing a product never undoes a sale made meanwhile", async () => {
  await addProduct({ slug: "mug", price: 1999, stock: 5 });
  const admin = await newAdmin(site);
  await open(admin, "/admin/products?q=MUG");
  await admin.getByRole("link", { name: "mug" }).click();
  const variant = admin.locator('form:has([name="stock_shown"])');
  await variant.waitFor();

  await sql`update variants set stock = 4`;
  await fill(variant, { price_minor: "25" });
  await press(variant, "Save");
  await sees(variant, "Saved.");
  assert.equal(await stockOf("mug"), 4);

  await sql`update variants set stock = 3`;
  await fill(variant, { stock: "10" });
  await press(variant, "Save");
  await sees(variant, "the stock changed while you were editing");
  await fill(variant, { stock: "9", price_minor: "25.999" });
  await press(variant, "Save");
  await sees(variant, "Please check “Price”");
  await fill(variant, { price_minor: "26" });
  await press(variant, "Save");
  await sees(variant, "Saved.");
  assert.deepEqual([...(await sql`select stock, price_minor from variants`)], [{ stock: 9, price_minor: 2600 }]);
});

test("coupons, shipping, posts, policies and settings are edited, and show at once", async () => {
  const admin = await newAdmin(site);
  async function add(section: string, fields: Record<string, string>): Promise<void> {
    await open(admin, `/admin/${section}/new`);
    await fill(admin, fields);
    await press(admin, "Save");
  }

  await add("coupons", { code: "five", kind: "fixed", value: "5.50", expires_at: "2040-07-01" });
  await sees(admin, "€5.50");
  const [coupon] = await sql`select code, value, expires_at from coupons`;
  assert.deepEqual(coupon, { code: "FIVE", value: 550, expires_at: new Date("2040-07-01T22:59:59Z") });
  await add("coupons", { code: "FIVE" });
  await sees(admin, "already in use");
  await add("shipping", { name: "Near", price_minor: "4", countries: "fr, be" });
  await sees(admin, "France, Belgium");

  const body = "**Bold** <script>window.ran = true</script> [link](javascript:void(0))";
  await add("posts", { title: "Crème brûlée", body, published_at: "2020-01-01" });
  await admin.waitForURL("/admin/posts");
  await open(admin, "/blog/creme-brulee");
  await sees(admin, "Bold <script>window.ran = true</script> link");
  assert.equal(await admin.locator(".rich-text a").getAttribute("href"), "#");

  await open(admin, "/admin/settings");
  await fill(admin, { legal_name: "Test Seller", tax_mode: "included", tax_percent: "5.5" });
  await press(admin, "Save");
  await sees(admin, "Saved.");
  await open(admin, "/policies/terms");
  await sees(admin, "Draft: the owner");
  await open(admin, "/admin/policies");
  await fill(admin, { body: "Our own terms." });
  await press(admin, "Save");
  await sees(admin, "Saved.");
  await open(admin, "/policies/terms");
  assert.match(
    await admin.locator("main").innerText(),
    /^Terms of sale\s+Our own terms\.\s+Legal name\s+Test Seller$/i,
  );
});

test("exported cells stay text", async () => {
  await addProduct({ slug: "mug", price: 1999 });
  await order(site, "mug", { name: '=SUM(1,2) "Zoë"', phone: "+353 1 000" });
  const admin = await newAdmin(site);
  await open(admin, "/admin/orders?q=zoë+1001");
  await sees(admin, "1001 · =SUM");
  const csv = await (await admin.request.get("/admin/export")).text();
  assert.match(csv, /"'=SUM\(1,2\) ""Zoë""","buyer@example.com","'\+353 1 000".*"19\.99","0","1 × mug"\r\n$/);
  const ofThePast = await (await admin.request.get("/admin/export?first_day=&last_day=2020-01-31")).text();
  assert.match(ofThePast, /^\ufeff"number",.*"items"\r\n$/);
});
