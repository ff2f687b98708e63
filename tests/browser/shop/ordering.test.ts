import assert from "node:assert/strict";
import { test } from "node:test";
import { addProduct, lastOrder, sql, stockOf } from "./rig/database.ts";
import { startSite } from "./rig/site.ts";
import { addToCart, fill, fillCheckout, newAdmin, open, order, press, sees, submitOrder } from "./rig/steps.ts";

const [site, live] = await Promise.all([startSite(), startSite({}, { SHOP_MODE: "live" })]);

async function openForOrders() {
  await sql`insert into shipping_rates (name) values ('Parcel')`;
  await sql`update settings set pay_on_delivery = true`;
}

test("a buyer orders with a coupon, and the admin sees the order", async () => {
  await addProduct({ slug: "mug", price: 1999, stock: 5, grams: 400 });
  await sql`update settings set tax_mode = 'included', tax_percent = 23`;
  await sql`insert into coupons (code, kind, value) values ('TEN', 'percent', 10)`;
  await sql`insert into shipping_rates (name, countries, max_weight_grams, price_minor) values
    ('Letter', '{IE,FR}', 500, 200), ('Parcel', '{IE}', null, 500), ('Abroad', '{FR}', null, 1200)`;

  const buyer = await site.visitor();
  await addToCart(buyer, "mug", 2);
  await buyer.getByRole("link", { name: "View cart" }).click();
  await fill(buyer, { code: "nope" });
  await press(buyer, "Apply");
  await sees(buyer, "unknown or no longer valid");
  await fill(buyer, { code: " ten " });
  await press(buyer, "Apply");
  await sees(buyer, "-€4.00");

  await fillCheckout(buyer);
  assert.equal(await buyer.getByText("Letter").count(), 0, "two mugs are too heavy for a letter");
  await fill(buyer, { country: "FR" });
  await sees(buyer, "€47.98");
  await press(buyer, "Order with obligation to pay");
  await sees(buyer, "Thank you for your order");

  assert.partialDeepStrictEqual(
    { ...(await lastOrder()) },
    {
      number: 1001,
      status: "confirmed",
      is_test: true,
      country: "FR",
      shipping_name: "Abroad",
      coupon_code: "TEN",
      subtotal_minor: 3998,
      discount_minor: 400,
      shipping_minor: 1200,
      tax_minor: 897,
      total_minor: 4798,
    },
  );
  assert.equal(await stockOf("mug"), 5, "a test order takes no stock");
  await open(buyer, "/cart");
  await sees(buyer, "Your cart is empty");

  const admin = await newAdmin(site);
  await sees(admin.locator("dl"), "€47.98");
  await admin.getByRole("link", { name: "1001 · Test Buyer" }).click();
  await sees(admin, "Discount TEN");
  await sees(admin, "1 Test Street");
});

test("two buyers cannot both get the last item", async () => {
  await addProduct({ slug: "vase", price: 4800, stock: 1 });
  await openForOrders();
  const buyers = await Promise.all([live.visitor(), live.visitor()]);
  for (const buyer of buyers) {
    await addToCart(buyer, "vase");
    await fillCheckout(buyer);
  }

  await Promise.all(buyers.map(submitOrder));
  const outcomes = await Promise.all(
    buyers.map((buyer) =>
      buyer
        .locator("main")
        .getByText(/Thank you for|just sold out/)
        .innerText(),
    ),
  );
  assert.equal(outcomes.filter((text) => /thank you/i.test(text)).length, 1);
  assert.equal((await sql`select 1 from orders`).length, 1);
  assert.equal(await stockOf("vase"), 0);
});

test("orders that reach the database together overdraw neither stock nor a coupon", async () => {
  await addProduct({ slug: "vase", price: 100, stock: 5 });
  await sql`insert into coupons (code, kind, max_uses) values ('TWICE', 'free_shipping', 2)`;
  await openForOrders();
  await order(live, "vase");
  const place = (coupon: string | null) => sql`
    select place_order(to_jsonb(o) || jsonb_build_object('id', gen_random_uuid(), 'coupon_code', ${coupon}::text),
      (select jsonb_agg(i) from order_items i where order_id = o.id)) as outcome
    from orders o where number = 1001`;
  const race = async (coupon: string | null) => {
    const results = await Promise.all(Array.from({ length: 10 }, () => place(coupon)));
    return results.map(([{ outcome }]) => outcome).toSorted();
  };

  assert.deepEqual(await race("TWICE"), [...Array(8).fill("coupon_spent"), "placed", "placed"]);
  assert.deepEqual(await race(null), [...Array(8).fill("out_of_stock"), "placed", "placed"]);
  assert.equal((await lastOrder()).number, 1005);
  assert.equal(await stockOf("vase"), 0);
});

test("a price that changes during checkout is shown before it is charged", async () => {
  await addProduct({ slug: "mug", price: 1000 });
  const buyer = await site.visitor();
  await addToCart(buyer, "mug");
  await fillCheckout(buyer);
  await sql`update variants set price_minor = 1500`;

  await submitOrder(buyer);
  await sees(buyer, "Your order has changed");
  await sees(buyer, "€15.00");
  assert.equal(await lastOrder(), undefined);
  await submitOrder(buyer);
  await sees(buyer, "Thank you for your order");
  assert.equal((await lastOrder()).total_minor, 1500);
});

test("pickup needs no address, and the buyer can withdraw online", async () => {
  await addProduct({ slug: "mug", price: 1000 });
  await sql`insert into shipping_rates (name, price_minor, is_pickup) values ('Parcel', 500, false), ('At the studio', 0, true)`;
  const buyer = await site.visitor();
  await addToCart(buyer, "mug");
  await fillCheckout(buyer);
  await buyer.getByLabel("At the studio").check();
  await buyer.locator('[name="address"]').waitFor({ state: "detached" });
  await submitOrder(buyer);

  await sees(buyer, "Thank you for your order");
  await buyer.locator("main").getByRole("link", { name: "Withdraw from contract here" }).click();
  await fill(buyer, { email: "other@example.com" });
  await press(buyer, "Confirm withdrawal");
  await sees(buyer, "No open order");
  await fill(buyer, { email: "Buyer@example.com" });
  await press(buyer, "Confirm withdrawal");
  await sees(buyer, "Notice of withdrawal");
  const placed = await lastOrder();
  assert.ok(placed.is_pickup && placed.withdrawn_at && placed.total_minor === 1000);
});

test("a live site sells no sample, and takes pay on delivery only when asked to, three times an hour", async () => {
  await addProduct({ slug: "sample", price: 100, isSample: true });
  await addProduct({ slug: "mug", price: 1000 });
  await sql`insert into shipping_rates (name) values ('Parcel')`;
  assert.equal((await fetch(`${live.url}/products/sample`)).status, 404);

  // Cookies ignore the port, so a cart filled in the preview comes along.
  const buyer = await site.visitor();
  await addToCart(buyer, "sample");
  await open(buyer, `${live.url}/cart`);
  await sees(buyer, "Your cart is empty");

  const eager = await live.visitor();
  await addToCart(eager, "mug");
  await open(eager, "/checkout");
  await sees(eager, "not taking payments yet");

  await sql`update settings set pay_on_delivery = true`;
  for (const name of ["a", "b", "c"]) await order(live, "mug", { email: `${name}@example.com` });
  await fillCheckout(eager);
  await submitOrder(eager);
  await sees(eager, "Too many attempts");
  assert.equal((await sql`select 1 from orders where not is_test`).length, 3);
});
