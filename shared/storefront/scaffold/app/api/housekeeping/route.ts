import { endOverduePayments } from "@/lib/checkout/payments";
import { sendDueMail } from "@/lib/mail/outbox";
import { serviceDb } from "@/lib/supabase/service";

const KEEP_MAIL_MS = 30 * 24 * 60 * 60 * 1000;

/** Does only what is already due, so anyone may call it. netlify/functions/housekeeping.ts does, on a schedule. */
export async function POST(): Promise<Response> {
  const db = serviceDb();
  await endOverduePayments();
  await db.from("rate_limits").delete().lt("resets_at", new Date().toISOString()).throwOnError();
  await db.from("outbox").delete().lt("created_at", new Date(Date.now() - KEEP_MAIL_MS).toISOString()).throwOnError();
  await sendDueMail();
  return new Response(null, { status: 204 });
}
