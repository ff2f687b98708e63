import { headers } from "next/headers";
import type Stripe from "stripe";
import { t } from "@/lib/i18n";
import { toStripeAmount } from "@/lib/money";
import { getOrder, itemName, type Order, releaseOrder } from "@/lib/orders";
import { site } from "@/lib/site";
import { serviceDb } from "@/lib/supabase/service";
import { refund } from "./refunds";
import { chargesRealCards, stripe } from "./stripe";

// Every step here may run twice, or late, with the same result: Stripe repeats and reorders its events.

/** Stripe's shortest session is 30 minutes. The stock is held a little longer than the session lives. */
const SESSION_MINUTES = 31;
export const HOLD_MINUTES = 35;

/** Opens Stripe's payment page for a pending order, and returns its address. */
export async function startPayment(order: Order): Promise<string> {
  // A draft deploy has an address of its own. Next has checked that the origin is this very site.
  const back = `${(await headers()).get("origin") ?? site.url}/api/stripe?order=${order.id}`;
  const items = order.order_items.map((item) => `${item.quantity} × ${itemName(item)}`);
  // One line for the whole order, so that Stripe charges exactly the total that the buyer accepted.
  const price = {
    currency: order.currency.toLowerCase(),
    unit_amount: toStripeAmount(order.total_minor, order.currency),
    product_data: { name: t.order.title(order.number), description: items.join(", ").slice(0, 500).toWellFormed() },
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
export async function syncPayment(
  order: Pick<Order, "id" | "stripe_session_id">,
  { giveUp }: { giveUp: boolean },
): Promise<void> {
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
    .select("id, stripe_session_id")
    .eq("status", "pending")
    .eq("is_test", !chargesRealCards)
    .lt("expires_at", new Date().toISOString())
    .limit(20)
    .throwOnError();
  for (const order of overdue) {
    try {
      await syncPayment(order, { giveUp: true });
    } catch (error) {
      console.error(`Could not look up ${order.stripe_session_id} at Stripe:`, error);
    }
  }
  await db.rpc("release_expired_orders").throwOnError();
}
