"use server";

import { createHash } from "node:crypto";
import { z } from "zod";
import { adminAction, type AdminDb } from "@/lib/admin/session";
import { inOrder } from "@/lib/catalog";
import { id, Refusal, text } from "@/lib/forms";
import { t } from "@/lib/i18n";
import { serviceDb } from "@/lib/supabase/service";
import { slugify } from "@/lib/text";

const upload = z.object({
  /** Already upright, scaled down and rid of its metadata by <PhotoUploader />. */
  photo: z.file().mime("image/jpeg"),
  /** The original file's name, less its extension. */
  stem: text(300),
  product: id.optional(),
  post: id.optional(),
});

/** Adds a photo to a post, to a product, or with neither to the product that its file name names. */
export const uploadPhoto = adminAction(upload, async ({ photo, stem, product, post }, db) => {
  if (post) {
    await db
      .from("posts")
      .update({ image_url: await store(photo) })
      .eq("id", post)
      .throwOnError();
    return t.admin.saved;
  }

  const productId = product ?? (await matchProduct(db, stem));
  const { data: target } = await db
    .from("products")
    .select("name, product_images(position)")
    .eq("id", productId)
    .single()
    .throwOnError();
  const position = Math.max(-1, ...target.product_images.map((image) => image.position)) + 1;
  await db
    .from("product_images")
    .upsert(
      { product_id: productId, url: await store(photo), position },
      { onConflict: "product_id,url", ignoreDuplicates: true },
    )
    .throwOnError();
  return target.name;
});

/** MUG-01.jpg, mug-01_2.jpg and "Blue mug (3).jpg" all find their product, by SKU or by name. */
async function matchProduct(db: AdminDb, stem: string): Promise<string> {
  const withoutCounter = stem.replace(/[ _.-]+\(?\d{1,2}\)?$/, "");
  for (const name of new Set([stem, withoutCounter])) {
    const literally = name.normalize("NFC").replace(/[\\%_]/g, "\\$&");
    const found = await Promise.all([
      db.from("variants").select("id:product_id").ilike("sku", literally).limit(2).throwOnError(),
      db.from("products").select("id").eq("slug", slugify(name)).throwOnError(),
      db.from("products").select("id").ilike("name", literally).limit(2).throwOnError(),
    ]);
    const only = found.find(({ data }) => data.length === 1);
    if (only) return only.data[0].id;
  }
  throw new Refusal(t.admin.photos.noMatch);
}

/** Named by its content, so that the same photo is stored, and added, once. */
async function store(photo: File): Promise<string> {
  const bytes = await photo.bytes();
  const path = `${createHash("sha256").update(bytes).digest("hex").slice(0, 32)}.jpg`;
  const bucket = serviceDb().storage.from("images");
  const { error } = await bucket.upload(path, bytes, {
    contentType: "image/jpeg",
    cacheControl: "31536000",
    upsert: true,
  });
  if (error) throw error;
  return bucket.getPublicUrl(path).data.publicUrl;
}

const arrangement = z.object({ product: id, image: id, move: z.enum(["earlier", "remove"]) });

export const arrangePhoto = adminAction(arrangement, async ({ product, image, move }, db) => {
  if (move === "remove") {
    await db.from("product_images").delete().eq("id", image).throwOnError();
    return;
  }
  const images = inOrder((await db.from("product_images").select().eq("product_id", product).throwOnError()).data);
  const index = images.findIndex((candidate) => candidate.id === image);
  if (index < 1) return;
  const arranged = images.toSpliced(index - 1, 2, images[index], images[index - 1]);
  await db
    .from("product_images")
    .upsert(arranged.map((row, position) => ({ ...row, position })))
    .throwOnError();
});
