import { sendDueMail } from "@/lib/mail/outbox";
import { serviceDb } from "@/lib/supabase/service";

/** Does only what is already due, so anyone may call it. netlify/functions/housekeeping.ts does, on a schedule. */
export async function POST(): Promise<Response> {
  const db = serviceDb();
  await db.rpc("release_expired_orders").throwOnError();
  await db.from("rate_limits").delete().lt("resets_at", new Date().toISOString()).throwOnError();
  await sendDueMail();
  return new Response(null, { status: 204 });
}
