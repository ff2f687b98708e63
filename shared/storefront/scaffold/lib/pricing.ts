// What an order costs. Pure functions on integers of the currency's minor unit.

export interface PricedLine {
  unitPriceMinor: number;
  quantity: number;
  /** Null: the shop's standard rate. */
  taxPercent: number | null;
}

export interface Coupon {
  kind: string;
  value: number;
  min_subtotal_minor: number;
}

export interface ShippingPrice {
  price_minor: number;
  free_over_minor: number | null;
}

export interface TaxRule {
  mode: string;
  percent: number;
}

export type TaxLine = { percent: number; netMinor: number; taxMinor: number };

/** Named as the columns of `orders`. */
export interface Totals {
  subtotal_minor: number;
  discount_minor: number;
  shipping_minor: number;
  tax_minor: number;
  tax_included: boolean;
  tax_lines: TaxLine[];
  rounding_minor: number;
  total_minor: number;
}

export interface Basket {
  lines: PricedLine[];
  coupon?: Coupon;
  shipping?: ShippingPrice;
  tax: TaxRule;
  /** The total is rounded down to a multiple of this. */
  step: number;
}

export function priceOrder({ lines, coupon, shipping, tax, step }: Basket): Totals {
  const subtotal = sum(lines.map(lineAmount));
  const applied = coupon && subtotal >= coupon.min_subtotal_minor ? coupon : undefined;
  const discount = discountOn(subtotal, applied);
  const isFree = applied?.kind === "free_shipping" || subtotal - discount >= (shipping?.free_over_minor ?? Infinity);
  const shippingCost = shipping && !isFree ? shipping.price_minor : 0;

  const taxLines = taxByRate(lines, discount, shippingCost, tax);
  const taxAmount = sum(taxLines.map((line) => line.taxMinor));
  const exact = subtotal - discount + shippingCost + (tax.mode === "added" ? taxAmount : 0);
  const total = exact - (exact % step);

  return {
    subtotal_minor: subtotal,
    discount_minor: discount,
    shipping_minor: shippingCost,
    tax_minor: taxAmount,
    tax_included: tax.mode === "included",
    tax_lines: taxLines,
    rounding_minor: total - exact,
    total_minor: total,
  };
}

function discountOn(subtotal: number, coupon: Coupon | undefined): number {
  if (coupon?.kind === "percent") return share(subtotal, coupon.value, 100);
  return coupon?.kind === "fixed" ? Math.min(coupon.value, subtotal) : 0;
}

/** Lines share the discount by value, shipping pays the standard rate, and each rate is rounded once. */
function taxByRate(lines: PricedLine[], discount: number, shipping: number, tax: TaxRule): TaxLine[] {
  if (tax.mode !== "included" && tax.mode !== "added") return [];

  const amounts = new Map([[tax.percent, shipping]]);
  let valueLeft = sum(lines.map(lineAmount));
  let discountLeft = discount;
  for (const line of lines) {
    const amount = lineAmount(line);
    const lineDiscount = amount === 0 ? 0 : share(discountLeft, amount, valueLeft);
    const percent = line.taxPercent ?? tax.percent;
    amounts.set(percent, (amounts.get(percent) ?? 0) + amount - lineDiscount);
    valueLeft -= amount;
    discountLeft -= lineDiscount;
  }

  return [...amounts]
    .filter(([, amount]) => amount > 0)
    .map(([percent, amount]) => {
      const rate = Math.round(percent * 1000);
      if (tax.mode === "added") return { percent, netMinor: amount, taxMinor: share(amount, rate, 100_000) };
      const taxMinor = share(amount, rate, 100_000 + rate);
      return { percent, netMinor: amount - taxMinor, taxMinor };
    });
}

function lineAmount(line: PricedLine): number {
  return line.unitPriceMinor * line.quantity;
}

export function sum(amounts: number[]): number {
  return amounts.reduce((total, amount) => total + amount, 0);
}

/** amount × part ÷ whole, with halves rounded up, and exact however large the product. */
function share(amount: number, part: number, whole: number): number {
  return Number((2n * BigInt(amount) * BigInt(part) + BigInt(whole)) / (2n * BigInt(whole)));
}
