// From a sheet and phone photos to a refunded card order and a restored backup, through the command line.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdir, mkdtempDisposable, writeFile } from "node:fs/promises";
import path from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import sharp from "sharp";
import { launch } from "../chromium.ts";
import { given } from "../given.ts";
import { API_URL, lastOrder, sql, stockOf } from "./rig/database.ts";
import { startMailbox } from "./rig/mailbox.ts";
import { NEXT, PATIENCE_MS, SCAFFOLD, nextStart } from "./rig/servers.ts";
import { PASSWORD, addToCart, fill, fillCheckout, open, press, sees, submitOrder } from "./rig/steps.ts";
import { notify, pay, startStripe } from "./rig/stripe.ts";

const run = promisify(execFile);
const [stripe, mailbox, browser] = await Promise.all([startStripe("live"), startMailbox(), launch()]);
after(() => Promise.all([browser.close(), sql.end()]));

const { STRIPE_SECRET_KEY, STRIPE_API_URL } = stripe.variables;
const env = { ...process.env, SHOPWRIGHT_PROJECT: "pots", SHOPWRIGHT_STRIPE_API: STRIPE_API_URL, STRIPE_SECRET_KEY };

async function shopwright(words: string[], input = "") {
  const running = run(given("SHOPWRIGHT_BINARY"), [...words, "--json"], { env });
  running.child.stdin?.end(input);
  return JSON.parse((await running).stdout);
}

/** Builds and starts the latest deploy, from the zip and the variables that Netlify's stand-in was given. */
async function host(folder: string) {
  const answer = await fetch(given("UNPACK_DEPLOY"), { method: "POST", body: folder });
  // The stand-in's own address serves no Next.js, so the site goes by the one that it is started at.
  const { NEXT_PUBLIC_SITE_URL: _, ...variables } = (await answer.json()) as Record<string, string>;
  await run("cp", ["-al", path.join(SCAFFOLD, "node_modules"), folder]);
  await run(process.execPath, [NEXT, "build"], { cwd: folder, env: { ...process.env, ...variables } });
  return nextStart(folder, (url) => ({ ...variables, STRIPE_API_URL, NEXT_PUBLIC_SITE_URL: url }));
}

test("a small seller in the EU opens for business", async (context) => {
  await using scratch = await mkdtempDisposable(path.join(SCAFFOLD, "../opening-"));
  const place = (name: string) => path.join(scratch.path, name);
  const sections = [{ kind: "hero", title: "Pots" }];
  const spec = { type: "shop", name: "Pots", language: "en", country: "IE", currency: "EUR", sections };
  await writeFile(place("spec.json"), JSON.stringify(spec));
  await shopwright(["new", "pots", "--spec", place("spec.json")]);

  await writeFile(place("products.csv"), "Name;SKU;Price;Stock\r\nMug;MUG;24,60;3\r\n");
  await mkdir(place("photos"));
  const photo = sharp({ create: { width: 4000, height: 3000, channels: 3, background: "teal" } });
  await photo.withMetadata({ orientation: 6 }).toFile(place("photos/mug.JPG"));
  assert.equal((await shopwright(["import", place("products.csv"), place("photos")])).images.stored, 1);
  const seller = { legal_name: "Test Seller", address: "2 Test Road", email: "owner@example.com" };
  const actions = [
    { action: "update_settings", tax_mode: "included", tax_percent: 23, ...seller },
    { action: "save_shipping", name: "Parcel", price: 6.15 },
    { action: "save_coupon", code: "HELLO", amount_off: 2.46 },
  ];
  await shopwright(["tool", "execute_store_action", JSON.stringify({ actions })]);

  await shopwright(["connect", "netlify"]);
  await assert.rejects(shopwright(["deploy"]), /shopwright connect supabase/);
  assert.equal((await shopwright(["connect", "supabase", "--api-url", API_URL])).moved.images, 1);
  assert.equal((await shopwright(["connect", "stripe"])).stripe, "live");
  for (const [name, value] of Object.entries(mailbox.variables)) await shopwright(["secrets", "set", name], value);
  await assert.rejects(shopwright(["deploy"]), /Make the first admin/);
  const { deploy } = await shopwright(["deploy", "--anyway"]);
  assert.deepEqual([deploy.status, stripe.webhooks], ["live", [{ url: `${deploy.url}/api/stripe` }]]);

  const { url, stop } = await host(place("site"));
  context.after(stop);
  async function visitor() {
    const page = await browser.newPage({ baseURL: url });
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("dialog", (dialog) => dialog.accept());
    return page;
  }
  async function photoIsUpright() {
    const [image] = await sql`select url from product_images`;
    const { width, height, exif } = await sharp(await (await fetch(image.url)).bytes()).metadata();
    return image.url.startsWith(API_URL) && width < height && !exif;
  }
  assert.ok(await photoIsUpright());

  const buyer = await visitor();
  await addToCart(buyer, "mug");
  await open(buyer, "/cart");
  await fill(buyer, { code: "hello" });
  await press(buyer, "Apply");
  await sees(buyer, "-€2.46");
  await fillCheckout(buyer, { email: "card@example.com" });
  await submitOrder(buyer);
  await buyer.waitForURL(/\/pay\//);
  const session = pay(stripe.lastSession());
  assert.equal(await notify(url, "checkout.session.completed", session), 200);
  await buyer.goto(session.success_url ?? "");
  await sees(buyer, "Thank you for your order");
  const amounts = { total_minor: 2829, shipping_minor: 615, tax_minor: 529 };
  assert.partialDeepStrictEqual(
    { ...(await lastOrder()), charged: session.amount_total },
    { ...amounts, charged: 2829 },
  );
  await mailbox.receives("card@example.com", /Thank you/);
  await mailbox.receives("owner@example.com", /New order/);

  assert.match((await shopwright(["tool", "answer_analytics"])).text, /28\.29 EUR from 1 order/);

  const admin = await visitor();
  await open(admin, (await shopwright(["admin", "link"])).url.replace(deploy.url, ""));
  await fill(admin, { email: seller.email, password: PASSWORD });
  await press(admin, "Sign in");
  await admin.waitForURL("/admin");
  const orderPage = `/admin/orders/${session.client_reference_id}`;
  await open(admin, orderPage);
  await fill(admin, { tracking: "TRACK-1" });
  await press(admin, "Mark as shipped");
  await mailbox.receives("card@example.com", /Shipped/);
  await fill(admin, { amount: "10" });
  await press(admin, "Refund");
  await mailbox.receives("card@example.com", /Refunded/);
  assert.deepEqual(stripe.refundsOf(session), [1000]);
  await press(admin, "Issue invoice");
  await sees(admin.locator("article"), "Test Seller");

  const before = await lastOrder();
  await shopwright(["backup", place("backup")]);
  await sql`truncate orders, products, settings, shipping_rates, storage.objects cascade`;
  await shopwright(["restore", place("backup"), "--replace"]);
  assert.deepEqual([await lastOrder(), await stockOf("mug"), await photoIsUpright()], [before, 2, true]);
  await open(admin, orderPage);
  await sees(admin, "-€10.00");
});
