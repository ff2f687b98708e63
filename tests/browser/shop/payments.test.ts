import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { addProduct, lastOrder, queuedMail, sql, stockOf } from "./rig/database.ts";
import { startMailbox } from "./rig/mailbox.ts";
import { eventually } from "./rig/servers.ts";
import { startSite } from "./rig/site.ts";
import { addToCart, fill, fillCheckout, newAdmin, open, order, press, sees, submitOrder } from "./rig/steps.ts";
import { notify, pay, startStripe } from "./rig/stripe.ts";

const [stripe, sandbox, mailbox] = await Promise.all([startStripe("live"), startStripe("test"), startMailbox()]);
const live = { ...stripe.variables, ...mailbox.variables, SHOP_MODE: "live" };
const [site, preview] = await Promise.all([
  startSite({}, live),
  startSite({}, { ...sandbox.variables, ...mailbox.variables }),
]);
beforeEach(() => sql`insert into shipping_rates (name) values ('Parcel')`);
const housekeeping = (of = site) => fetch(`${of.url}/api/housekeeping`, { method: "POST" });

test("a 19.99-euro mug is 1999 at Stripe, and a 1,200-yen mug is 1200", async () => {
  const japanese = await startSite({ currency: "JPY", country: "JP", locale: "en-US" }, live);
  for (const [shop, name, price, shown, amount, currency] of [
    [site, "euro-mug", "19.99", "€19.99", 1999, "eur"],
    [japanese, "yen-mug", "1200", "¥1,200", 1200, "jpy"],
  ] as const) {
    const admin = await newAdmin(shop);
    await open(admin, "/admin/products/new");
    await fill(admin, { name, price_minor: price });
    await press(admin, "Save");
    await admin.getByRole("link", { name: "View on the site" }).click();
    await sees(admin, shown);

    await order(shop, name);
    assert.partialDeepStrictEqual(stripe.lastSession(), { amount_total: amount, currency });
  }
});

test("the webhook takes only signed events, and a repeated or late one changes nothing", async () => {
  await addProduct({ slug: "mug", price: 1999, stock: 3 });
  await order(site, "mug");
  const session = pay(stripe.lastSession());

  assert.equal(await notify(site.url, "checkout.session.completed", session, { secret: "whsec_other" }), 400);
  assert.equal(await notify(site.url, "checkout.session.completed", session, { age: 600 }), 400);
  assert.equal((await lastOrder()).status, "pending");

  const deliveries = Array.from({ length: 5 }, () => notify(site.url, "checkout.session.completed", session));
  assert.deepEqual(await Promise.all(deliveries), Array(5).fill(200));
  const paid = await lastOrder();
  assert.equal(paid.status, "confirmed");

  await notify(site.url, "checkout.session.async_payment_succeeded", session);
  await notify(site.url, "checkout.session.expired", { ...session, status: "expired", payment_status: "unpaid" });
  assert.deepEqual(await lastOrder(), paid);
  assert.equal(await stockOf("mug"), 2);
  assert.deepEqual(await queuedMail(paid.id), ["order_confirmed", "owner_order"]);
});

test("an abandoned checkout gives its stock back, however it ends", async () => {
  await addProduct({ slug: "vase", price: 4800, stock: 1 });

  const cancels = await order(site, "vase");
  assert.equal(await stockOf("vase"), 0);
  await cancels.goto(stripe.lastSession().cancel_url ?? "");
  await sees(cancels, "1 × €48.00");
  assert.equal(stripe.lastSession().status, "expired");
  assert.equal(await stockOf("vase"), 1);

  const goesBack = await order(site, "vase");
  await open(goesBack, "/cart");
  await press(goesBack, "Cancel it and start over");
  await goesBack.getByRole("link", { name: "Checkout" }).waitFor();
  assert.equal(await stockOf("vase"), 1);

  await order(site, "vase");
  const expired = { ...stripe.lastSession(), status: "expired" };
  await Promise.all([1, 2].map(() => notify(site.url, "checkout.session.expired", expired)));
  assert.equal(await stockOf("vase"), 1);

  await order(site, "vase");
  await sql`update orders set expires_at = now()`;
  await housekeeping();
  assert.equal(await stockOf("vase"), 1);
  assert.equal((await sql`select 1 from outbox`).length, 0);
});

test("a payment that neither the webhook nor the buyer reports is found before its stock is freed", async () => {
  await addProduct({ slug: "vase", price: 4800, stock: 1 });
  await order(site, "vase");
  pay(stripe.lastSession());
  await sql`update orders set expires_at = now()`;
  await sql`select release_expired_orders()`;
  await housekeeping();
  assert.equal((await lastOrder()).status, "confirmed");
  assert.equal(await stockOf("vase"), 0);
});

test("a buyer who paid and closed Stripe's page is shown that order, unless their cart has changed", async () => {
  await addProduct({ slug: "mug", price: 1999 });
  await addProduct({ slug: "vase", price: 4800 });
  const buyer = await order(site, "mug");
  pay(stripe.lastSession());
  await addToCart(buyer, "vase");
  await fillCheckout(buyer);
  await submitOrder(buyer);
  await buyer.waitForURL(/\/pay\//);
  assert.equal(pay(stripe.lastSession()).amount_total, 6799);

  await fillCheckout(buyer);
  await submitOrder(buyer);
  await sees(buyer, "Thank you for your order");
  assert.equal((await sql`select 1 from orders where status = 'confirmed'`).length, 2);
});

test("a bank debit holds its stock until it fails", async () => {
  await addProduct({ slug: "vase", price: 4800, stock: 1 });
  await order(site, "vase");
  const session = Object.assign(stripe.lastSession(), { status: "complete" });
  await notify(site.url, "checkout.session.completed", session);
  assert.partialDeepStrictEqual({ ...(await lastOrder()) }, { status: "pending", expires_at: null });
  await notify(site.url, "checkout.session.async_payment_failed", session);
  assert.equal(await stockOf("vase"), 1);
});

test("a payment that comes after its item was sold to another is refunded", async () => {
  await addProduct({ slug: "vase", price: 4800, stock: 1 });
  await order(site, "vase");
  const late = stripe.lastSession();
  await sql`update orders set expires_at = now()`;
  await housekeeping();
  await order(site, "vase");

  pay(late);
  await notify(site.url, "checkout.session.completed", late);
  await notify(site.url, "checkout.session.completed", late);
  assert.deepEqual(stripe.refundsOf(late), [4800]);
  assert.deepEqual(
    (await sql`select status from orders order by number`).map((row) => row.status),
    ["cancelled", "pending"],
  );
  assert.equal(await stockOf("vase"), 0);
});

test("a card order is mailed, shipped, invoiced, refunded and restocked", async () => {
  await addProduct({ slug: "mug", price: 2460, stock: 3 });
  await sql`update shipping_rates set price_minor = 615`;
  await sql`update settings set tax_mode = 'included', tax_percent = 23, email = 'owner@example.com',
    legal_name = 'Test Seller', address = '2 Test Road', invoice_prefix = 'INV-'`;
  const buyer = await order(site, "mug", { email: "card@example.com" });
  const session = pay(stripe.lastSession());
  await buyer.goto(session.success_url ?? "");
  await sees(buyer, "Thank you for your order");
  assert.match(
    (await mailbox.receives("card@example.com", /Thank you/)).text ?? "",
    /Total: €30\.75\nIncluding tax \(23%\): €5\.75[^]*Test Seller\n2 Test Road/,
  );
  await eventually(async () => (await sql`select 1 from outbox where sent_at is not null`).length === 2);
  await mailbox.receives("owner@example.com", /New order/);

  const admin = await newAdmin(site);
  await open(admin, `/admin/orders/${session.client_reference_id}`);
  await fill(admin, { tracking: "TRACK-1" });
  await press(admin, "Mark as shipped");
  assert.match((await mailbox.receives("card@example.com", /Shipped/)).text ?? "", /TRACK-1/);

  await fill(admin, { amount: "10" });
  await press(admin, "Refund");
  await sees(admin, "-€10.00");
  assert.deepEqual(stripe.refundsOf(session), [1000]);
  await mailbox.receives("card@example.com", /Refunded/);
  stripe.failLastRefund();
  await notify(site.url, "refund.failed", { payment_intent: session.payment_intent });
  await admin.reload();
  await fill(admin, { amount: "10" });
  await press(admin, "Refund");
  await sees(admin, "-€10.00");
  assert.deepEqual(stripe.refundsOf(session), [1000], "a refund that failed is made again");
  stripe.refunds.push({ amount: 500, payment_intent: session.payment_intent, status: "succeeded" });
  for (const amount_refunded of [1500, 1000]) {
    await notify(site.url, "charge.refunded", { payment_intent: session.payment_intent, amount_refunded });
  }
  assert.equal((await lastOrder()).refunded_minor, 1500);

  await press(admin, "Put the items back in stock");
  await sees(admin, "The items are back in stock");
  assert.equal(await stockOf("mug"), 3);

  await press(admin, "Issue invoice");
  await sees(admin, "INV-00001");
  await sql`update settings set legal_name = 'Renamed'`;
  await admin.reload();
  assert.match(await admin.locator("article").innerText(), /Test Seller[^]*€30\.75[^]*23%\s+€25\.00\s+€5\.75/);
});

test("cancelling a paid order refunds it and restocks", async () => {
  await addProduct({ slug: "mug", price: 1999, stock: 1 });
  await order(site, "mug");
  const session = pay(stripe.lastSession());
  await notify(site.url, "checkout.session.completed", session);

  const admin = await newAdmin(site);
  await open(admin, `/admin/orders/${session.client_reference_id}`);
  await press(admin, "Cancel order");
  await sees(admin, "The items are back in stock");
  assert.deepEqual(stripe.refundsOf(session), [1999]);
  assert.equal(await stockOf("mug"), 1);
});

test("a message that the mail server turns away shows in the back office, and is sent later", async () => {
  await sql`update settings set email = 'owner@example.com'`;
  mailbox.state.isDown = true;
  const visitor = await site.visitor();
  await open(visitor, "/contact");
  await fill(visitor, { name: "Test Visitor", email: "visitor@example.com", body: "<b>Do you ship abroad?</b>" });
  await press(visitor, "Send message");
  await eventually(async () => (await sql`select 1 from outbox where last_error is not null`).length);

  const admin = await newAdmin(site);
  await sees(admin, "Email is not going out");
  await open(admin, "/admin/messages");
  await sees(admin, "<b>Do you ship abroad?</b>");

  mailbox.state.isDown = false;
  await sql`update outbox set next_attempt_at = now()`;
  await housekeeping();
  const mail = await mailbox.receives("owner@example.com", /New message/);
  assert.equal(mail.replyTo?.[0].address, "visitor@example.com");
});

test("a preview leaves the mail of a real order to the live site", async () => {
  await addProduct({ slug: "mug", price: 1999 });
  await order(preview, "mug");
  assert.ok(sandbox.lastSession().success_url?.startsWith(preview.url));
  await sql`update orders set is_test = false, status = 'confirmed'`;
  await housekeeping(preview);
  assert.deepEqual([...(await sql`select distinct attempts from outbox`)], [{ attempts: 0 }]);
});

test("a preview offers no card payment with a live key", async () => {
  await addProduct({ slug: "mug", price: 1999 });
  const buyer = await (await startSite({}, stripe.variables)).visitor();
  await addToCart(buyer, "mug");
  await open(buyer, "/checkout");
  assert.deepEqual(
    await buyer.locator('[name="method"]').evaluateAll((all) => all.map((one) => one.getAttribute("value"))),
    ["on_delivery"],
  );
});
