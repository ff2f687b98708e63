import { type CartLine, loadLines, readCookie, readQuantities } from "@/lib/cart";
import { isLive } from "@/lib/mode";
import { chargeStep } from "@/lib/money";
import { priceOrder, sum } from "@/lib/pricing";
import { getSettings, type Settings } from "@/lib/settings";
import { site } from "@/lib/site";
import { findCoupon } from "./coupons";
import { destinations, listRates, ratesFor, type ShippingRate } from "./shipping";
import { takesCards } from "./stripe";

export type PaymentMethod = "card" | "on_delivery";

/** The visitor's cart at today's prices. The page that shows a total and the action that charges it both start here. */
export async function loadCart() {
  const [lines, coupon, settings] = await Promise.all([
    readQuantities().then(loadLines),
    readCookie("coupon").then(findCoupon),
    getSettings(),
  ]);
  return {
    lines,
    coupon,
    settings,
    isAvailable: lines.every((line) => line.quantity <= line.available),
    totalsWith: (shipping?: ShippingRate) =>
      priceOrder({ lines, coupon, shipping, tax: settings.tax, step: chargeStep(site.currency) }),
  };
}

export type Cart = Awaited<ReturnType<typeof loadCart>>;

/** The ways to deliver these lines. A choice that is missing or not on offer becomes the default one. */
export async function quoteDelivery(lines: CartLine[], choice: { country?: string; rate?: string }) {
  const allRates = await listRates();
  const countries = destinations(allRates);
  const preferred = [choice.country, site.country, new Intl.Locale(site.locale).maximize().region];
  const country = preferred.find((code) => code && countries.includes(code)) ?? countries[0];
  const rates = ratesFor(allRates, country, sum(lines.map((line) => line.weightGrams * line.quantity)));
  return { countries, country, rates, rate: rates.find(({ id }) => id === choice.rate) ?? rates.at(0) };
}

export type Delivery = Awaited<ReturnType<typeof quoteDelivery>>;

export function paymentMethods(settings: Settings): PaymentMethod[] {
  const methods: PaymentMethod[] = takesCards ? ["card"] : [];
  return settings.payOnDelivery || !isLive ? [...methods, "on_delivery"] : methods;
}
