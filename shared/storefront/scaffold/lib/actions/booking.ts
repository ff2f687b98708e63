"use server";

import { refresh } from "next/cache";
import { redirect } from "next/navigation";
import { z } from "zod";
import { cancelBooking } from "@/lib/booking";
import { timeZone } from "@/lib/format";
import { email, formAction, id, optionalText, Refusal, text } from "@/lib/forms";
import { t } from "@/lib/i18n";
import { sendMailSoon } from "@/lib/mail/outbox";
import { isLive } from "@/lib/mode";
import { limitVisitor } from "@/lib/rate-limit";
import { serviceDb } from "@/lib/supabase/service";

const bookingForm = z.object({
  service_id: id,
  starts_at: z.iso.datetime({ offset: true }),
  name: text(),
  email,
  phone: optionalText(40),
  note: optionalText(1000),
});

export const book = formAction(bookingForm, async (input) => {
  await limitVisitor("booking", 5);
  const draft = { ...input, id: crypto.randomUUID(), is_test: !isLive };
  const { data: booked } = await serviceDb().rpc("book_slot", { draft, time_zone: timeZone }).throwOnError();
  if (!booked) {
    refresh();
    throw new Refusal(t.booking.taken);
  }
  sendMailSoon();
  redirect(`/book?booking=${draft.id}`);
});

/** Open to whoever knows the booking's id: its visitor and the admins. */
export const cancel = formAction(z.object({ id }), async (booking) => {
  await cancelBooking(booking.id);
  sendMailSoon();
  refresh();
});
