"use server";

import { redirect } from "next/navigation";
import { z } from "zod";
import { readFields } from "@/lib/admin/fields";
import { OFFER_FIELDS, PRODUCT_FIELDS, VARIANT_FIELDS } from "@/lib/admin/forms";
import { adminAction } from "@/lib/admin/session";
import type { TablesInsert } from "@/lib/database.types";
import { id, Refusal } from "@/lib/forms";
import { t } from "@/lib/i18n";

type Product = TablesInsert<"products">;
type Variant = Omit<TablesInsert<"variants">, "product_id">;

export const createProduct = adminAction(z.object({}), async (_input, db, form) => {
  const product = { ...(readFields(PRODUCT_FIELDS, form) as Product), id: crypto.randomUUID() };
  const variant = { ...(readFields(OFFER_FIELDS, form) as Variant), product_id: product.id };

  await db.from("products").insert(product).throwOnError();
  try {
    await db.from("variants").insert(variant).throwOnError();
  } catch (error) {
    await db.from("products").delete().eq("id", product.id).throwOnError();
    throw error;
  }
  redirect(`/admin/products/${product.id}`);
});

export const saveProduct = adminAction(z.object({ product: id }), async ({ product }, db, form) => {
  await db
    .from("products")
    .update(readFields(PRODUCT_FIELDS, form) as Product)
    .eq("id", product)
    .throwOnError();
  return t.admin.saved;
});

export const deleteProduct = adminAction(z.object({ product: id }), async ({ product }, db) => {
  await db.from("products").delete().eq("id", product).throwOnError();
  redirect("/admin/products");
});

export const addVariant = adminAction(
  z.object({ product: id, position: z.coerce.number().int() }),
  async (input, db, form) => {
    const variant = readFields(VARIANT_FIELDS, form) as Variant;
    await db
      .from("variants")
      .insert({ ...variant, product_id: input.product, position: input.position })
      .throwOnError();
    return t.admin.saved;
  },
);

const variantForm = z.object({
  variant: id,
  stock_shown: z.string().transform((text) => (text ? Number(text) : null)),
});

/** The stock is written only if it was edited, and only over the number that was shown: a sale made meanwhile stands. */
export const saveVariant = adminAction(variantForm, async ({ variant, stock_shown: shown }, db, form) => {
  const { stock, ...rest } = readFields(VARIANT_FIELDS, form) as Variant;
  const isRecount = stock !== shown;
  let update = db
    .from("variants")
    .update(isRecount ? { ...rest, stock } : rest)
    .eq("id", variant);
  if (isRecount) update = shown === null ? update.is("stock", null) : update.eq("stock", shown);

  const { data: saved } = await update.select("id").throwOnError();
  if (saved.length === 0) throw new Refusal(t.admin.stockChanged);
  return t.admin.saved;
});

export const deleteVariant = adminAction(z.object({ variant: id }), async ({ variant }, db) => {
  await db.from("variants").delete().eq("id", variant).throwOnError();
});
