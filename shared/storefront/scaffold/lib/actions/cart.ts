"use server";

import { z } from "zod";
import { loadLines, MAX_LINES, MAX_QUANTITY, readQuantities, writeCookie, writeQuantities } from "@/lib/cart";
import { findCoupon } from "@/lib/checkout/coupons";
import { formatNumber } from "@/lib/format";
import { formAction, id, Refusal, text } from "@/lib/forms";
import { t } from "@/lib/i18n";
import { limitVisitor } from "@/lib/rate-limit";

const line = z.object({ variant: id, quantity: z.coerce.number().int().min(0).max(MAX_QUANTITY) });

export const addToCart = formAction(line, async ({ variant, quantity }) => {
  const wanted = await readQuantities();
  wanted.set(variant, (wanted.get(variant) ?? 0) + quantity);

  const lines = await loadLines(wanted);
  const added = lines.find(({ variantId }) => variantId === variant);
  if (!added?.available) throw new Refusal(t.product.soldOut);
  if (added.quantity > added.available) throw new Refusal(t.product.onlyLeft(formatNumber(added.available)));
  if (lines.length > MAX_LINES) throw new Refusal(t.cart.full);

  await writeQuantities(new Map(lines.map((kept) => [kept.variantId, kept.quantity])));
  return t.product.added;
});

export const setQuantity = formAction(line, async ({ variant, quantity }) => {
  await writeQuantities((await readQuantities()).set(variant, quantity));
});

export const applyCoupon = formAction(z.object({ code: text(60) }), async ({ code }) => {
  await limitVisitor("coupon", 30);
  const coupon = await findCoupon(code);
  if (!coupon) throw new Refusal(t.cart.couponUnknown);
  await writeCookie("coupon", coupon.code);
});

export async function removeCoupon(): Promise<void> {
  await writeCookie("coupon", "");
}
