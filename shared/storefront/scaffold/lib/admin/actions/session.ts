"use server";

import { createHash } from "node:crypto";
import { redirect } from "next/navigation";
import { z } from "zod";
import { openSession } from "@/lib/admin/session";
import { email, formAction, Refusal, text } from "@/lib/forms";
import { t } from "@/lib/i18n";
import { limitVisitor } from "@/lib/rate-limit";
import { serviceDb } from "@/lib/supabase/service";

type Credentials = { email: string; password: string };

export const signIn = formAction(z.object({ email, password: z.string() }), async (credentials) => {
  await limitVisitor("sign in", 20);
  const { db } = await openSession();
  const { error } = await db.auth.signInWithPassword(credentials);
  if (error) throw new Refusal(t.admin.wrongPassword);
  if (!(await db.rpc("is_admin").throwOnError()).data) {
    await db.auth.signOut({ scope: "local" });
    throw new Refusal(t.admin.wrongPassword);
  }
});

export async function signOut(): Promise<void> {
  await (await openSession()).db.auth.signOut({ scope: "local" });
}

/** Asking for the user renews an expired session, and an action may save the new cookie. */
export async function renewSession(): Promise<void> {
  await (await openSession()).db.auth.getUser();
}

const linkForm = z.object({ token: text(), email, password: z.string().min(10).max(72) });

/** Spends a link from `create_admin_link()`: makes an admin, or gives one a new password. */
export const redeemLink = formAction(linkForm, async ({ token, ...credentials }) => {
  const db = serviceDb();
  const { data: link } = await db
    .from("admin_links")
    .delete()
    .eq("token_hash", createHash("sha256").update(token).digest("hex"))
    .gt("expires_at", new Date().toISOString())
    .select()
    .maybeSingle()
    .throwOnError();
  if (!link) throw new Refusal(t.admin.linkSpent);

  await prepareAccount(credentials);
  // Signing in proves the account theirs: someone else may have signed up with the owner's address.
  const { data } = await (await openSession()).db.auth.signInWithPassword(credentials);
  if (!data.user) {
    await db.from("admin_links").insert(link).throwOnError();
    throw new Refusal(t.admin.accountTaken);
  }
  await db.from("admins").upsert({ user_id: data.user.id, email: credentials.email }).throwOnError();
  redirect("/admin");
});

/** Whether this worked shows when the caller signs in. */
async function prepareAccount(credentials: Credentials): Promise<void> {
  const db = serviceDb();
  const { data: admin } = await db.from("admins").select().eq("email", credentials.email).maybeSingle().throwOnError();
  if (admin) {
    await db.auth.admin.updateUserById(admin.user_id, { password: credentials.password });
    return;
  }
  const { error } = await db.auth.admin.createUser({ ...credentials, email_confirm: true });
  // The local stand-in for Supabase has no admin API, and confirms every sign-up at once.
  if (error && error.code !== "email_exists") await db.auth.signUp(credentials);
}
