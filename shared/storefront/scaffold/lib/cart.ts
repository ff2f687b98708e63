import { cookies } from "next/headers";
import { inOrder, SAMPLES_SHOWN } from "@/lib/catalog";
import type { PricedLine } from "@/lib/pricing";
import { site } from "@/lib/site";
import { publicDb } from "@/lib/supabase/public";
import { isUuid } from "@/lib/text";

// The cart is a cookie of variant ids and quantities. Prices are read from the database every time.

export const MAX_QUANTITY = 99;
/** As many as fit in a cookie. */
export const MAX_LINES = 60;

/** The cart itself, its coupon's code, and the order that is being paid for. */
type CartCookie = "cart" | "coupon" | "order";

export async function readCookie(name: CartCookie): Promise<string | undefined> {
  return (await cookies()).get(name)?.value || undefined;
}

export async function writeCookie(name: CartCookie, value: string): Promise<void> {
  const maxAge = value ? 30 * 24 * 60 * 60 : 0;
  (await cookies()).set(name, value, {
    maxAge,
    httpOnly: true,
    sameSite: "lax",
    secure: site.url.startsWith("https:"),
  });
}

export async function readQuantities(): Promise<Map<string, number>> {
  const pairs = ((await readCookie("cart")) ?? "").split("_").map((pair) => pair.split("."));
  const valid = pairs.filter(([id, quantity]) => isUuid(id) && /^[1-9]\d?$/.test(quantity));
  return new Map(valid.slice(0, MAX_LINES).map(([id, quantity]) => [id, Number(quantity)]));
}

export async function writeQuantities(quantities: Map<string, number>): Promise<void> {
  const pairs = [...quantities].filter(([, quantity]) => quantity > 0).map((pair) => pair.join("."));
  await writeCookie("cart", pairs.join("_"));
}

export async function emptyCart(): Promise<void> {
  await Promise.all([writeCookie("cart", ""), writeCookie("coupon", ""), writeCookie("order", "")]);
}

export interface CartLine extends PricedLine {
  variantId: string;
  productId: string;
  slug: string;
  name: string;
  variantName: string;
  sku: string | null;
  imageUrl?: string;
  weightGrams: number;
  /** The most that can be bought now. */
  available: number;
}

/** The lines for these quantities, less any product that is no longer on offer. */
export async function loadLines(quantities: Map<string, number>): Promise<CartLine[]> {
  if (quantities.size === 0) return [];
  const { data: variants } = await publicDb()
    .from("variants")
    .select("*, products(slug, name, is_sample, tax_percent, product_images(url, position))")
    .in("id", [...quantities.keys()])
    .throwOnError();

  return [...quantities].flatMap(([id, quantity]) => {
    const variant = variants.find((candidate) => candidate.id === id);
    if (!variant || !SAMPLES_SHOWN.includes(variant.products.is_sample)) return [];
    const product = variant.products;
    return {
      variantId: id,
      productId: variant.product_id,
      slug: product.slug,
      name: product.name,
      variantName: variant.name,
      sku: variant.sku,
      imageUrl: inOrder(product.product_images).at(0)?.url,
      unitPriceMinor: variant.price_minor,
      taxPercent: product.tax_percent === null ? null : Number(product.tax_percent),
      weightGrams: variant.weight_grams,
      quantity,
      available: Math.min(variant.stock ?? MAX_QUANTITY, MAX_QUANTITY),
    };
  });
}
