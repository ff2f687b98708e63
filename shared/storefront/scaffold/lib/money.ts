// Amounts are integers of the currency's minor unit, as ISO 4217 defines it.

const NO_DECIMALS = "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF".split(" ");
const THREE_DECIMALS = "BHD IQD JOD KWD LYD OMR TND".split(" ");

/** Where Stripe counts in another unit than ISO 4217 does. */
const STRIPE_DECIMALS: Record<string, number> = { ISK: 2, UGX: 2, MGA: 0 };

export function decimalsOf(currency: string): number {
  if (NO_DECIMALS.includes(currency)) return 0;
  return THREE_DECIMALS.includes(currency) ? 3 : 2;
}

export function toMinor(major: number, currency: string): number {
  return Math.round(major * 10 ** decimalsOf(currency));
}

/** 1999 euro cents as "19.99". */
export function toDecimal(minor: number, currency: string): string {
  const decimals = decimalsOf(currency);
  return (minor / 10 ** decimals).toFixed(decimals);
}

/** The smallest amount that a card can be charged, in minor units. Totals are a multiple of it. */
export function chargeStep(currency: string): number {
  if (currency === "MGA") return 100;
  return decimalsOf(currency) === 3 ? 10 : 1;
}

function stripeScale(currency: string): number {
  const decimals = decimalsOf(currency);
  return 10 ** ((STRIPE_DECIMALS[currency] ?? decimals) - decimals);
}

export function toStripeAmount(minor: number, currency: string): number {
  return Math.round(minor * stripeScale(currency));
}

export function fromStripeAmount(amount: number, currency: string): number {
  return Math.round(amount / stripeScale(currency));
}
