"use server";

import { redirect } from "next/navigation";
import { z } from "zod";
import { readFields } from "@/lib/admin/fields";
import { SETTINGS_FIELDS } from "@/lib/admin/forms";
import { type RecordKey, RECORDS, tableOf } from "@/lib/admin/records";
import { adminAction } from "@/lib/admin/session";
import type { TablesUpdate } from "@/lib/database.types";
import { email, id, text } from "@/lib/forms";
import { t } from "@/lib/i18n";
import { POLICIES } from "@/lib/policies";

const key = z.enum(Object.keys(RECORDS) as RecordKey[]);

export const saveRecord = adminAction(z.object({ key, record: id.optional() }), async (input, db, form) => {
  const row = readFields(RECORDS[input.key].fields, form);
  const table = tableOf(db, input.key);
  await (input.record ? table.update(row).eq("id", input.record) : table.insert(row)).throwOnError();
  redirect(`/admin/${input.key}`);
});

export const deleteRecord = adminAction(z.object({ key, record: id }), async (input, db) => {
  await tableOf(db, input.key).delete().eq("id", input.record).throwOnError();
  redirect(`/admin/${input.key}`);
});

export const saveSettings = adminAction(z.object({}), async (_input, db, form) => {
  const settings = readFields(SETTINGS_FIELDS, form) as TablesUpdate<"settings">;
  await db.from("settings").update(settings).eq("id", true).throwOnError();
  return t.admin.saved;
});

export const savePolicy = adminAction(z.object({ slug: z.enum(POLICIES), body: text(100_000) }), async (policy, db) => {
  await db.from("policies").upsert(policy).throwOnError();
  return t.admin.saved;
});

export const deleteMessage = adminAction(z.object({ id }), async (message, db) => {
  await db.from("messages").delete().eq("id", message.id).throwOnError();
});

export const unsubscribe = adminAction(z.object({ email }), async (subscriber, db) => {
  await db.from("subscribers").delete().eq("email", subscriber.email).throwOnError();
  return t.admin.saved;
});
