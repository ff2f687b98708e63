"use server";

import { z } from "zod";
import { formatDateTime } from "@/lib/format";
import { email, formAction, Refusal, text } from "@/lib/forms";
import { t } from "@/lib/i18n";
import { sendMailSoon } from "@/lib/mail/outbox";
import { limitVisitor } from "@/lib/rate-limit";
import { serviceDb } from "@/lib/supabase/service";

const message = z.object({ name: text(), email, body: text(5000) });

export const sendMessage = formAction(message, async (input) => {
  await limitVisitor("message", 5);
  await serviceDb().from("messages").insert(input).throwOnError();
  sendMailSoon();
  return t.contact.sent;
});

export const subscribe = formAction(z.object({ email }), async (input) => {
  await limitVisitor("subscribe", 5);
  await serviceDb().from("subscribers").upsert(input, { ignoreDuplicates: true }).throwOnError();
  return t.contact.subscribed;
});

const withdrawal = z.object({ order_number: z.coerce.number().int().min(1).max(1e9), email });

/** Records the notice whenever it comes: whether it is in time is for the seller to judge. */
export const withdraw = formAction(withdrawal, async (input) => {
  await limitVisitor("withdraw", 10);
  const db = serviceDb();
  const { data: order } = await db
    .from("orders")
    .select("id, withdrawn_at")
    .eq("number", input.order_number)
    .eq("email", input.email)
    .in("status", ["confirmed", "shipped"])
    .maybeSingle()
    .throwOnError();
  if (!order) throw new Refusal(t.withdrawal.notFound);

  const now = new Date().toISOString();
  await db.from("orders").update({ withdrawn_at: now }).eq("id", order.id).is("withdrawn_at", null).throwOnError();
  sendMailSoon();
  return t.withdrawal.received(formatDateTime(order.withdrawn_at ?? now));
});
