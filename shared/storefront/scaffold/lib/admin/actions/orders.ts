"use server";

import { redirect } from "next/navigation";
import { z } from "zod";
import { moneyIn } from "@/lib/admin/fields";
import { adminAction } from "@/lib/admin/session";
import { syncPayment } from "@/lib/checkout/payments";
import { refund } from "@/lib/checkout/refunds";
import { id, optionalText, Refusal } from "@/lib/forms";
import { t } from "@/lib/i18n";
import { sendMailSoon } from "@/lib/mail/outbox";
import { getOrder, type InvoiceSeller, type Order, releaseOrder } from "@/lib/orders";
import { getSettings, taxNotice } from "@/lib/settings";
import { serviceDb } from "@/lib/supabase/service";

const orderForm = z.object({ id });

async function load(orderId: string): Promise<Order> {
  const order = await getOrder(orderId);
  if (!order) throw new Refusal(t.form.outdated);
  return order;
}

/** Also corrects the tracking of an order that has shipped. */
export const shipOrder = adminAction(orderForm.extend({ tracking: optionalText(300) }), async (input) => {
  const order = await load(input.id);
  const { data: shipped } = await serviceDb()
    .from("orders")
    .update({ status: "shipped", tracking: input.tracking, shipped_at: order.shipped_at ?? new Date().toISOString() })
    .eq("id", order.id)
    .in("status", ["confirmed", "shipped"])
    .select("id")
    .throwOnError();
  if (shipped.length === 0) throw new Refusal(t.form.outdated);
  sendMailSoon();
  return t.admin.saved;
});

export const markPaid = adminAction(orderForm, async (order) => {
  await serviceDb()
    .from("orders")
    .update({ paid_at: new Date().toISOString() })
    .eq("id", order.id)
    .eq("payment_method", "on_delivery")
    .is("paid_at", null)
    .throwOnError();
});

/** Refunds a card first: if that fails, the order stands and the admin can try again. */
export const cancelOrder = adminAction(orderForm, async (input) => {
  const order = await load(input.id);
  if (order.status === "pending") {
    await explainFailure(syncPayment(order, { giveUp: true }));
    if ((await load(order.id)).status === "pending") throw new Refusal(t.admin.order.stillPaying);
    return;
  }
  if (order.status !== "confirmed") throw new Refusal(t.form.outdated);
  if (order.stripe_payment_intent) await explainFailure(refund(order, order.total_minor - order.refunded_minor));
  await releaseOrder(order.id, { onlyIfPending: false });
  sendMailSoon();
});

export const restockOrder = adminAction(orderForm, async (input) => {
  const order = await load(input.id);
  if (order.status !== "shipped") throw new Refusal(t.form.outdated);
  await releaseOrder(order.id, { onlyIfPending: false });
});

/** `refunded` is what the page showed, so that a form sent twice refunds once. */
const refundForm = orderForm.extend({ amount: z.string(), refunded: z.coerce.number() });

export const refundOrder = adminAction(refundForm, async ({ refunded, ...input }) => {
  const order = await load(input.id);
  const amount = moneyIn(order.currency).safeParse(input.amount).data;
  if (!order.paid_at || order.refunded_minor !== refunded) throw new Refusal(t.form.outdated);
  if (!amount || refunded + amount > order.total_minor) throw new Refusal(t.form.invalid(t.fields.amount));
  await explainFailure(refund(order, amount));
  sendMailSoon();
  return t.totals.refunded;
});

export const issueInvoice = adminAction(orderForm, async (order) => {
  const settings = await getSettings();
  if (!settings.seller.legal_name || !settings.seller.address) throw new Refusal(t.admin.invoice.needsSeller);
  const seller: InvoiceSeller = {
    ...settings.seller,
    prefix: settings.invoicePrefix,
    taxNote: settings.tax.mode === "exempt" ? taxNotice(settings) : "",
  };
  await serviceDb().rpc("issue_invoice", { target: order.id, seller }).throwOnError();
  redirect(`/admin/invoice/${order.id}`);
});

/** Stripe's reasons, such as a balance too low for the refund, are for the admin to act on. */
async function explainFailure(step: Promise<void>): Promise<void> {
  try {
    await step;
  } catch (error) {
    throw new Refusal(t.admin.order.failed(error instanceof Error ? error.message : String(error)));
  }
}
