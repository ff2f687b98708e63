import { redirect } from "next/navigation";
import type { NextRequest } from "next/server";
import type Stripe from "stripe";
import { emptyCart, readCookie, writeCookie } from "@/lib/cart";
import { settle, syncPayment } from "@/lib/checkout/payments";
import { settleRefunds } from "@/lib/checkout/refunds";
import { stripe, takesCards } from "@/lib/checkout/stripe";
import { sendMailSoon } from "@/lib/mail/outbox";
import { getOrder } from "@/lib/orders";

/** Stripe's webhook. An error answers 500, and Stripe sends the event again. */
export async function POST(request: NextRequest): Promise<Response> {
  const secret = process.env.STRIPE_WEBHOOK_SECRET;
  if (!takesCards || !secret) return new Response("Card payments are not set up.", { status: 503 });

  const { webhooks } = await stripe();
  let event: Stripe.Event;
  try {
    event = webhooks.constructEvent(await request.text(), request.headers.get("stripe-signature") ?? "", secret);
  } catch {
    return new Response("The signature is not valid.", { status: 400 });
  }

  switch (event.type) {
    case "checkout.session.completed":
    case "checkout.session.async_payment_succeeded":
    case "checkout.session.expired":
      await settle(event.data.object);
      break;
    case "checkout.session.async_payment_failed":
      await settle(event.data.object, { paymentFailed: true });
      break;
    case "charge.refunded":
    case "refund.failed":
      await settleRefunds(event.data.object);
      break;
  }
  sendMailSoon();
  return Response.json({ received: true });
}

/** Where Stripe sends the buyer back. It asks Stripe itself, since the webhook may not have come yet. */
export async function GET({ nextUrl: { searchParams } }: NextRequest): Promise<never> {
  const order = await getOrder(searchParams.get("order") ?? "");
  if (!order) redirect("/cart");
  if (order.paid_at === null) await syncPayment(order, { giveUp: searchParams.has("cancel") });
  sendMailSoon();

  const gaveUp = (await getOrder(order.id))?.status === "expired";
  if ((await readCookie("order")) === order.id) await (gaveUp ? writeCookie("order", "") : emptyCart());
  redirect(gaveUp ? "/cart" : `/orders/${order.id}`);
}
