import type Stripe from "stripe";
import { t } from "@/lib/i18n";
import { fromStripeAmount, toStripeAmount } from "@/lib/money";
import { getOrder, itemName, type Order, releaseOrder } from "@/lib/orders";
import { site } from "@/lib/site";
import { serviceDb } from "@/lib/supabase/service";
import { stripe } from "./stripe";

// Every step here may run twice, or late, with the same result: Stripe repeats and reorders its events.

/** Stripe's shortest session is 30 minutes. The stock is held a little longer than the session lives. */
const SESSION_MINUTES = 31;
export const HOLD_MINUTES = 35;

/** Opens Stripe's payment page for a pending order, and returns its address. */
export async function startPayment(order: Order): Promise<string> {
  const back = `${site.url}/api/stripe?order=${order.id}`;
  const items = order.order_items.map((item) => `${item.quantity} × ${itemName(item)}`);
  // One line for the whole order, so that Stripe charges exactly the total that the buyer accepted.
  const price = {
    currency: order.currency.toLowerCase(),
    unit_amount: toStripeAmount(order.total_minor, order.currency),
    product_data: { name: t.order.title(order.number), description: items.join(", ").slice(0, 500) },
  };
  const session = await (
    await stripe()
  ).checkout.sessions.create(
    {
      mode: "payment",
      line_items: [{ quantity: 1, price_data: price }],
      customer_email: order.email,
      client_reference_id: order.id,
      // These name the order in Stripe's dashboard.
      metadata: { order_number: order.number },
      payment_intent_data: { description: price.product_data.name },
      expires_at: Math.floor(Date.parse(order.created_at) / 1000) + SESSION_MINUTES * 60,
      success_url: back,
      cancel_url: `${back}&cancel=1`,
    },
    { idempotencyKey: `checkout-${order.id}` },
  );
  if (!session.url) throw new Error(`Stripe gave no address for session ${session.id}.`);
  await serviceDb().from("orders").update({ stripe_session_id: session.id }).eq("id", order.id).throwOnError();
  return session.url;
}

/** Brings an order in line with its Checkout Session. */
export async function settle(session: Stripe.Checkout.Session, { paymentFailed = false } = {}): Promise<void> {
  const order = await getOrder(session.client_reference_id ?? "");
  if (order?.stripe_session_id !== session.id) return;

  if (session.payment_status === "paid") {
    await recordPayment(order, session);
  } else if (paymentFailed || session.status === "expired") {
    await releaseOrder(order.id, { onlyIfPending: true });
  } else if (session.status === "complete") {
    // A bank transfer or debit is on its way, which can take days: keep the stock until Stripe tells.
    await serviceDb().from("orders").update({ expires_at: null }).eq("id", order.id).throwOnError();
  }
}

async function recordPayment(order: Order, session: Stripe.Checkout.Session): Promise<void> {
  const intent = typeof session.payment_intent === "string" ? session.payment_intent : session.payment_intent?.id;
  if (!intent) throw new Error(`Session ${session.id} is paid, but names no payment.`);
  await serviceDb().rpc("record_payment", { target: order.id, payment_intent: intent }).throwOnError();

  const paid = await getOrder(order.id);
  if (paid?.status === "cancelled") await refund(paid, paid.total_minor - paid.refunded_minor);
}

/** Asks Stripe how the payment stands, and with `giveUp` ends it if it is still open. */
export async function syncPayment(order: Order, { giveUp }: { giveUp: boolean }): Promise<void> {
  if (!order.stripe_session_id) {
    if (giveUp) await releaseOrder(order.id, { onlyIfPending: true });
    return;
  }
  const { sessions } = (await stripe()).checkout;
  const session = await sessions.retrieve(order.stripe_session_id);
  await settle(giveUp && session.status === "open" ? await sessions.expire(session.id) : session);
}

/** Ends the checkouts whose time is up. It asks Stripe first, in case the news of a payment never came. */
export async function endOverduePayments(): Promise<void> {
  const db = serviceDb();
  const { data: overdue } = await db
    .from("orders")
    .select("stripe_session_id")
    .eq("status", "pending")
    .lt("expires_at", new Date().toISOString())
    .limit(20)
    .throwOnError();
  for (const { stripe_session_id: id } of overdue) {
    try {
      if (id) await settle(await (await stripe()).checkout.sessions.retrieve(id));
    } catch (error) {
      console.error(`Could not look up ${id} at Stripe:`, error);
    }
  }
  await db.rpc("release_expired_orders").throwOnError();
}

/** Gives money back: through Stripe if it came that way, and otherwise only in the books. */
export async function refund(order: Order, amountMinor: number): Promise<void> {
  if (amountMinor === 0) return;
  const refunded = order.refunded_minor + amountMinor;
  if (order.stripe_payment_intent) {
    await (
      await stripe()
    ).refunds.create(
      { payment_intent: order.stripe_payment_intent, amount: toStripeAmount(amountMinor, order.currency) },
      { idempotencyKey: `refund-${order.id}-${order.refunded_minor}-${refunded}` },
    );
  }
  await recordRefunded(order.id, refunded);
}

/** Picks up a refund that was made in Stripe's dashboard. */
export async function settleRefunds(charge: Stripe.Charge): Promise<void> {
  if (typeof charge.payment_intent !== "string") return;
  const { data: order } = await serviceDb()
    .from("orders")
    .select("id, currency")
    .eq("stripe_payment_intent", charge.payment_intent)
    .maybeSingle()
    .throwOnError();
  if (order) await recordRefunded(order.id, fromStripeAmount(charge.amount_refunded, order.currency));
}

async function recordRefunded(id: string, totalMinor: number): Promise<void> {
  await serviceDb()
    .from("orders")
    .update({ refunded_minor: totalMinor })
    .eq("id", id)
    .lt("refunded_minor", totalMinor)
    .throwOnError();
}
