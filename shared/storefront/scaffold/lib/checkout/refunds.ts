import type Stripe from "stripe";
import { fromStripeAmount, toStripeAmount } from "@/lib/money";
import type { Order } from "@/lib/orders";
import { serviceDb } from "@/lib/supabase/service";
import { stripe } from "./stripe";

/** Gives money back: through Stripe if it came that way, and otherwise only in the books. */
export async function refund(order: Order, amountMinor: number): Promise<void> {
  if (amountMinor === 0) return;
  const [payment, refunded] = [order.stripe_payment_intent, order.refunded_minor + amountMinor];
  const inStripeUnits = (minor: number) => toStripeAmount(minor, order.currency);
  // An earlier request may have gone through with its reply lost.
  if (payment && (await refundedAtStripe(payment)) < inStripeUnits(refunded)) {
    // Stripe repeats its answer to a key for a day, a refusal too, so the key lasts only for a minute.
    const idempotencyKey = `refund-${order.id}-${order.refunded_minor}-${refunded}-${Math.floor(Date.now() / 60_000)}`;
    const request = { payment_intent: payment, amount: inStripeUnits(amountMinor) };
    await (await stripe()).refunds.create(request, { idempotencyKey });
  }
  await serviceDb()
    .from("orders")
    .update({ refunded_minor: refunded })
    .eq("id", order.id)
    .lt("refunded_minor", refunded)
    .throwOnError();
}

/** Picks up a refund that was made in Stripe's dashboard, or that failed. Events come in any order, so it asks. */
export async function settleRefunds({ payment_intent: payment }: Stripe.Charge | Stripe.Refund): Promise<void> {
  if (typeof payment !== "string") return;
  const orders = () => serviceDb().from("orders");
  const { data: order } = await orders()
    .select("id, currency")
    .eq("stripe_payment_intent", payment)
    .maybeSingle()
    .throwOnError();
  if (!order) return;
  const total = await refundedAtStripe(payment);
  await orders()
    .update({ refunded_minor: fromStripeAmount(total, order.currency) })
    .eq("id", order.id)
    .throwOnError();
}

async function refundedAtStripe(payment: string): Promise<number> {
  const refunds = await (await stripe()).refunds.list({ payment_intent: payment }).autoPagingToArray({ limit: 1000 });
  const standing = refunds.filter(({ status }) => status !== "failed" && status !== "canceled");
  return standing.reduce((sum, { amount }) => sum + amount, 0);
}
