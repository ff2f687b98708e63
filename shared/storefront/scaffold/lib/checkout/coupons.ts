import type { Tables } from "@/lib/database.types";
import { serviceDb } from "@/lib/supabase/service";
import { isLive } from "@/lib/mode";

/** The coupon with this code, if it can be used now. `place_order` counts its uses again, under a lock. */
export async function findCoupon(code: string | undefined): Promise<Tables<"coupons"> | undefined> {
  if (!code) return undefined;
  const db = serviceDb();
  const { data: coupon } = await db
    .from("coupons")
    .select()
    .eq("code", code.toUpperCase())
    .maybeSingle()
    .throwOnError();
  if (!coupon?.active || (coupon.expires_at && new Date(coupon.expires_at) <= new Date())) return undefined;
  if (coupon.max_uses === null) return coupon;

  const { count } = await db
    .from("orders")
    .select("id", { count: "exact", head: true })
    .eq("coupon_code", coupon.code)
    .eq("is_test", !isLive)
    .in("status", ["confirmed", "shipped"])
    .throwOnError();
  return (count ?? 0) < coupon.max_uses ? coupon : undefined;
}
