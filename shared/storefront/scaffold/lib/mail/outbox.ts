import { after } from "next/server";
import type { Transporter } from "nodemailer";
import type { Tables } from "@/lib/database.types";
import { isLive } from "@/lib/mode";
import { getSettings, type Seller } from "@/lib/settings";
import { site } from "@/lib/site";
import { serviceDb } from "@/lib/supabase/service";
import { compose } from "./templates";

// The database queues mail (see the outbox migration). This sends what is due.

/** An address, or `Name <address>`. */
const sender = process.env.MAIL_FROM ?? "";

export const sendsMail = Boolean(process.env.SMTP_URL && sender);

/** Sends once the visitor has their answer, so that a slow mail server never holds up an order. */
export function sendMailSoon(): void {
  after(sendDueMail);
}

export async function sendDueMail(): Promise<void> {
  if (!sendsMail) return;
  const db = serviceDb();
  const { data: due } = await db.rpc("claim_mail", { with_live: isLive }).throwOnError();
  if (due.length === 0) return;

  const { createTransport } = await import("nodemailer");
  const transport = createTransport(process.env.SMTP_URL);
  const { seller } = await getSettings();
  const owner = seller.email || (await firstAdminAddress());
  for (const entry of due) {
    const outcome = await send(transport, entry, seller, owner).then(
      () => ({ sent_at: new Date().toISOString(), last_error: null }),
      (error: Error) => ({ last_error: error.message.slice(0, 300) }),
    );
    await db.from("outbox").update(outcome).eq("id", entry.id).throwOnError();
  }
}

async function send(transport: Transporter, entry: Tables<"outbox">, seller: Seller, owner?: string): Promise<void> {
  const mail = await compose(entry.kind, entry.subject_id, seller);
  // What it was about has been deleted.
  if (!mail) return;
  const forOwner = entry.kind.startsWith("owner_");
  await transport.sendMail({
    from: sender.includes("<") ? sender : { name: site.name, address: sender },
    to: forOwner ? owner : mail.customer,
    replyTo: forOwner ? mail.customer : owner,
    // The same on every attempt, so that a mailbox can drop a repeat.
    messageId: `<${entry.id}@${new URL(site.url).hostname}>`,
    subject: mail.subject,
    text: mail.paragraphs.filter(Boolean).join("\n\n"),
  });
}

async function firstAdminAddress(): Promise<string | undefined> {
  const { data } = await serviceDb().from("admins").select("email").order("created_at").limit(1).throwOnError();
  return data.at(0)?.email;
}
