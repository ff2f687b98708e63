import type Stripe from "stripe";
import { fromStripeAmount, toStripeAmount } from "@/lib/money";
import type { Order } from "@/lib/orders";
import { serviceDb } from "@/lib/supabase/service";
import { stripe } from "./stripe";

/** Gives money back: through Stripe if it came that way, and otherwise only in the books. */
export async function refund(order: Order, amountMinor: number): Promise<void> {
  if (amountMinor === 0) return;
  const [payment, refunded] = [order.stripe_payment_intent, order.refunded_minor + amountMinor];
  if (payment) {
    // Asking twice refunds once, but asking after a failure is a new request.
    const failures = (await refundsOf(payment)).filter(hasFailed).length;
    const idempotencyKey = `refund-${order.id}-${order.refunded_minor}-${refunded}-${failures}`;
    const amount = toStripeAmount(amountMinor, order.currency);
    await (await stripe()).refunds.create({ payment_intent: payment, amount }, { idempotencyKey });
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
  const total = (await refundsOf(payment)).reduce((sum, one) => (hasFailed(one) ? sum : sum + one.amount), 0);
  await orders()
    .update({ refunded_minor: fromStripeAmount(total, order.currency) })
    .eq("id", order.id)
    .throwOnError();
}

async function refundsOf(payment: string): Promise<Stripe.Refund[]> {
  return (await stripe()).refunds.list({ payment_intent: payment }).autoPagingToArray({ limit: 1000 });
}

function hasFailed({ status }: Stripe.Refund): boolean {
  return status === "failed" || status === "canceled";
}
