"use server";

import { redirect } from "next/navigation";
import { z } from "zod";
import { type CartLine, emptyCart, readCookie, readQuantities, writeCookie } from "@/lib/cart";
import { HOLD_MINUTES, startPayment, syncPayment } from "@/lib/checkout/payments";
import { loadCart, paymentMethods, quoteDelivery } from "@/lib/checkout/quote";
import { chargesRealCards } from "@/lib/checkout/stripe";
import { email, formAction, id, optionalText, Refusal, text } from "@/lib/forms";
import { t } from "@/lib/i18n";
import { sendMailSoon } from "@/lib/mail/outbox";
import { isLive } from "@/lib/mode";
import { getOrder, type Order, releaseOrder } from "@/lib/orders";
import { limit, limitVisitor } from "@/lib/rate-limit";
import { site } from "@/lib/site";
import { serviceDb } from "@/lib/supabase/service";
import { refresh } from "next/cache";

const checkoutForm = z.object({
  /** Made when the page was shown, so that a form sent twice is one order. */
  attempt: id,
  /** What the page showed. It is compared, never charged. */
  total: z.coerce.number(),
  rate: text(),
  method: z.enum(["card", "on_delivery"]),
  terms: z.literal("on"),
  email,
  name: text(),
  phone: optionalText(40),
  address: optionalText(),
  postal_code: optionalText(20),
  city: optionalText(),
  region: optionalText(),
  country: text(2),
  note: optionalText(1000),
});

export const placeOrder = formAction(
  checkoutForm,
  async ({ attempt, total, rate: rateId, method, terms: _, ...buyer }) => {
    const earlier = await getOrder(attempt);
    if (earlier && !["pending", "expired"].includes(earlier.status)) return finish(earlier.id);
    // A reply that was lost set no cookie.
    const paid = await endPayment(earlier?.status === "pending" ? earlier : await getOrder(await readCookie("order")));
    if (paid && holdsJust(paid, await readQuantities())) return finish(paid.id);

    const cart = await loadCart();
    const { country, rate } = await quoteDelivery(cart.lines, { country: buyer.country, rate: rateId });
    const totals = cart.totalsWith(rate);
    if (!cart.isAvailable) refuse(t.checkout.refusals.out_of_stock);
    if (rate?.id !== rateId || country !== buyer.country) refuse(t.checkout.refusals.price_changed);
    if (cart.lines.length === 0 || totals.total_minor !== total) refuse(t.checkout.refusals.price_changed);
    if (!paymentMethods(cart.settings).includes(method)) refuse(t.form.outdated);
    if (!rate.is_pickup && !(buyer.address && buyer.city)) refuse(t.form.invalid(t.fields.address));

    const isFree = totals.total_minor === 0;
    const paysNow = method === "card" && !isFree;
    await (paysNow ? limitVisitor("card order", 10) : limitUnpaidOrders(buyer.email));

    const orderId = earlier ? crypto.randomUUID() : attempt;
    const usesCoupon = cart.coupon && totals.subtotal_minor >= cart.coupon.min_subtotal_minor;
    const draft = {
      ...buyer,
      ...totals,
      id: orderId,
      status: paysNow ? "pending" : "confirmed",
      is_test: !isLive || (paysNow && !chargesRealCards),
      shipping_name: rate.is_pickup && rate.description ? `${rate.name}: ${rate.description}` : rate.name,
      is_pickup: rate.is_pickup,
      coupon_code: usesCoupon ? cart.coupon?.code : null,
      currency: site.currency,
      payment_method: method,
      expires_at: paysNow ? new Date(Date.now() + HOLD_MINUTES * 60_000).toISOString() : null,
      paid_at: isFree ? new Date().toISOString() : null,
    };
    const { data: outcome } = await serviceDb()
      .rpc("place_order", { draft, items: cart.lines.map(toItem) })
      .throwOnError();
    if (outcome !== "placed") refuse(t.checkout.refusals[outcome as keyof typeof t.checkout.refusals]);

    return paysNow ? redirect(await openPayment(orderId)) : finish(orderId);
  },
);

/** Gives up a payment that the buyer walked away from, so that its stock is theirs to buy again. */
export async function abandonPayment(): Promise<void> {
  const paid = await endPayment(await getOrder(await readCookie("order")));
  if (!paid) return;
  await (holdsJust(paid, await readQuantities()) ? finish(paid.id) : redirect(`/orders/${paid.id}`));
}

/** Returns the order if it turns out to stand. */
async function endPayment(held: Order | null): Promise<Order | null> {
  if (!held) return null;
  if (held.status === "pending") await syncPayment(held, { giveUp: true });
  await writeCookie("order", "");

  const status = (await getOrder(held.id))?.status;
  return status === "expired" || status === "cancelled" ? null : held;
}

/** A buyer who paid and closed Stripe's page still has that order's items in their cart. */
function holdsJust({ order_items: items }: Order, cart: Map<string, number>): boolean {
  return items.length === cart.size && items.every((item) => cart.get(item.variant_id ?? "") === item.quantity);
}

/** An order that costs nothing to place is the easy way to empty a shop's shelves. */
async function limitUnpaidOrders(address: string): Promise<void> {
  await limitVisitor("unpaid order", 3);
  await limit("unpaid order", address, 3);
  await limit("unpaid order", "everyone", 60);
}

async function openPayment(orderId: string): Promise<string> {
  try {
    const order = await getOrder(orderId);
    if (!order) throw new Error(`Order ${orderId} was not saved.`);
    const address = await startPayment(order);
    await writeCookie("order", orderId);
    return address;
  } catch (error) {
    console.error("Could not start a card payment:", error);
    await releaseOrder(orderId, { onlyIfPending: true });
    throw new Refusal(t.checkout.cardUnavailable);
  }
}

async function finish(orderId: string): Promise<never> {
  await emptyCart();
  sendMailSoon();
  redirect(`/orders/${orderId}`);
}

/** Shows the reason beside today's prices and stock. */
function refuse(reason: string): never {
  refresh();
  throw new Refusal(reason);
}

function toItem(line: CartLine, position: number) {
  return {
    product_id: line.productId,
    variant_id: line.variantId,
    name: line.name,
    variant_name: line.variantName,
    sku: line.sku,
    unit_price_minor: line.unitPriceMinor,
    quantity: line.quantity,
    position,
  };
}
