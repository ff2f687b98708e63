import { COUNTRIES } from "@/lib/countries";
import type { Tables } from "@/lib/database.types";
import { t } from "@/lib/i18n";
import { isLive } from "@/lib/mode";
import { publicDb } from "@/lib/supabase/public";

export type ShippingRate = Tables<"shipping_rates">;

/** Lets an owner try the checkout before setting up shipping. */
const PREVIEW_RATE: ShippingRate = {
  id: "preview",
  name: t.checkout.previewRate,
  description: "",
  countries: [],
  min_weight_grams: 0,
  max_weight_grams: null,
  price_minor: 0,
  free_over_minor: null,
  is_pickup: false,
  active: true,
  position: 0,
};

export async function listRates(): Promise<ShippingRate[]> {
  const { data } = await publicDb()
    .from("shipping_rates")
    .select()
    .order("position")
    .order("is_pickup")
    .order("price_minor")
    .throwOnError();
  return data.length > 0 || isLive ? data : [PREVIEW_RATE];
}

/** The countries that a buyer may choose from. */
export function destinations(rates: ShippingRate[]): string[] {
  const delivered = rates.filter((rate) => !rate.is_pickup);
  if (delivered.length === 0) return COUNTRIES;
  return COUNTRIES.filter((country) => delivered.some((rate) => reaches(rate, country)));
}

export function ratesFor(rates: ShippingRate[], country: string, grams: number): ShippingRate[] {
  const carries = (rate: ShippingRate) =>
    grams >= rate.min_weight_grams && grams <= (rate.max_weight_grams ?? Infinity);
  return rates.filter((rate) => carries(rate) && (rate.is_pickup || reaches(rate, country)));
}

function reaches(rate: ShippingRate, country: string): boolean {
  return rate.countries.length === 0 || rate.countries.includes(country);
}
